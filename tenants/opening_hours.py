"""When the team is in. Notices, the agent's prompt and response targets all ask here."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from tenants.models import Organization
from tenants.models.setting_values import Weekday

DAYS_LOOKED_AHEAD = 400
HOURS_SETTINGS = frozenset(
    {"time_zone", "opening_days", "opening_time", "closing_time"}
    | {"break_start", "break_end", "weekday_hours", "holidays"}
)

Period = tuple[datetime, datetime]


def has_hours(organization: Organization) -> bool:
    """With none set, it counts as always open."""
    has_usual = organization.opening_time is not None and organization.closing_time is not None
    return has_usual or any(organization.weekday_hours.values())


def next_opening(organization: Organization, moment: datetime) -> datetime | None:
    """When people return, in the organization's zone. None while open, or with no hours set."""
    for start, _end in _periods_from(organization, moment):
        return start.astimezone(ZoneInfo(organization.time_zone)) if moment < start else None
    return None


def next_closing(organization: Organization, moment: datetime) -> datetime | None:
    """When people next leave, if only for lunch, in the organization's zone."""
    for _start, end in _periods_from(organization, moment):
        return end.astimezone(ZoneInfo(organization.time_zone))
    return None


def after_open_time(organization: Organization, moment: datetime, length: timedelta) -> datetime:
    """When the team will have been in for that long since the moment."""
    moment = moment.astimezone(UTC)
    if not has_hours(organization):
        return moment + length
    reached = moment
    for start, end in _periods_from(organization, moment):
        reached = max(reached, start)
        if reached + length <= end:
            return reached + length
        if reached < end:  # periods may overlap
            length, reached = length - (end - reached), end
    return moment + timedelta(days=DAYS_LOOKED_AHEAD)


def _periods_from(organization: Organization, moment: datetime) -> Iterator[Period]:
    """Those that end after the moment. In UTC, where a change of the clocks cannot skew a sum."""
    if not has_hours(organization):
        return
    zone = ZoneInfo(organization.time_zone)
    today = moment.astimezone(zone).date()
    # From yesterday, whose shift may run past midnight.
    for offset in range(-1, DAYS_LOOKED_AHEAD):
        for period in _periods_on(organization, today + timedelta(days=offset)):
            start, end = (each.replace(tzinfo=zone).astimezone(UTC) for each in period)
            if max(start, moment) < end:
                yield start, end


def _periods_on(organization: Organization, day: date) -> list[Period]:
    """As the clock on the wall shows them."""
    weekday = Weekday.values[day.weekday()]
    if day in organization.holidays:
        return []
    if weekday in organization.weekday_hours:
        own = organization.weekday_hours[weekday]
        return sorted(_period(day, *map(time.fromisoformat, times)) for times in own)
    opens, closes = organization.opening_time, organization.closing_time
    if opens is None or closes is None or weekday not in organization.opening_days:
        return []
    start, end = _period(day, opens, closes)
    pauses, resumes = organization.break_start, organization.break_end
    if pauses is None or resumes is None or pauses == resumes:
        return [(start, end)]
    # The break of a night shift may fall after midnight.
    pause, resumption = _period(day + timedelta(days=pauses < resumes <= opens), pauses, resumes)
    return [(start, min(pause, end)), (resumption, end)]


def _period(day: date, opens: time, closes: time) -> Period:
    last_day = day + timedelta(days=closes <= opens)
    return datetime.combine(day, opens), datetime.combine(last_day, closes)
