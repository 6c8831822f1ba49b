"""Keeps a summary of each past day that the dashboard can show, in the organization's time zone."""

from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.utils import timezone

from config.admin.dashboard.sums import SOURCES
from inbox.models import Conversation, DaySummary, LateChange
from inbox.reports.periods import DAY, end_of, start_of
from tenants.models import Member, Organization, Role
from tenants.postgres.locks import lock

Day = tuple[datetime, datetime]

KEPT_DAYS = 367
# The triggers ignore rows under a day old. The second day lets any such change commit first.
SETTLED_AFTER = timedelta(days=2)


def sum_up(organization: Organization) -> None:
    with timezone.override(organization.time_zone):
        days = _settled_days()
    with transaction.atomic():
        _lock(organization)
        stored = DaySummary.objects.values_list("id", "start", "end")
        DaySummary.objects.filter(
            id__in=[id for id, *day in stored if tuple(day) not in days]
        ).delete()
        LateChange.objects.filter(moment__lt=min(days)[0] if days else timezone.now()).delete()
    for day in sorted(days - set(DaySummary.objects.still_true().values_list("start", "end"))):
        _sum_up_day(organization, *day)


def _settled_days() -> set[Day]:
    now = timezone.now()
    first = Conversation.objects.order_by("created_at").values_list("created_at", flat=True).first()
    first_day = timezone.localdate(max(first or now, now - KEPT_DAYS * DAY))
    days = (
        first_day + n * DAY
        for n in range((timezone.localdate(now - SETTLED_AFTER) - first_day).days)
    )
    return {(start_of(day).astimezone(UTC), end_of(day).astimezone(UTC)) for day in days}


@transaction.atomic
def _sum_up_day(organization: Organization, start: datetime, end: datetime) -> None:
    _lock(organization)
    # First, so that a change which the sums below miss keeps its mark.
    LateChange.objects.filter(moment__gte=start, moment__lt=end).delete()
    DaySummary.objects.filter(start__lt=end, end__gt=start).delete()
    of_every_site = Member(organization=organization, role=Role.ADMIN)
    sums = {}
    for source in SOURCES:
        by_site = source.rows(of_every_site, start, end).values(source.site).annotate(**source.sums)
        sums[source.name] = [
            (row[source.site], {name: row[name] for name in source.sums if row[name]})
            for row in by_site
        ]
    DaySummary.objects.create(organization=organization, start=start, end=end, sums=sums)


def _lock(organization: Organization) -> None:
    lock(f"day summaries {organization.pk}")
