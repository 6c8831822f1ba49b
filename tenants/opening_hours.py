from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tenants.models import Organization
from tenants.models.settings import Weekday

DAYS_LOOKED_AHEAD = 400


def next_opening(organization: Organization, moment: datetime) -> datetime | None:
    """When people return, in the organization's zone. None while open, or with no hours set."""
    opens, closes = organization.opening_time, organization.closing_time
    if opens is None or closes is None:
        return None
    zone = ZoneInfo(organization.time_zone)
    today = moment.astimezone(zone).date()
    # From yesterday, whose shift may run past midnight.
    for day in (today + timedelta(days=offset) for offset in range(-1, DAYS_LOOKED_AHEAD)):
        is_working_day = Weekday.values[day.weekday()] in organization.opening_days
        if not is_working_day or day in organization.holidays:
            continue
        start = datetime.combine(day, opens, zone)
        end = datetime.combine(day + timedelta(days=closes <= opens), closes, zone)
        if moment < end:
            return start if moment < start else None
    return None
