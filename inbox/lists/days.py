"""The filter by date: the day of a conversation's last message, in the current time zone."""

from datetime import date, datetime, time, timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

# How many days ago each starts and ends. They move with the calendar, so a saved view stays fresh.
RECENT = {
    "today": (_("Today"), 0, 0),
    "yesterday": (_("Yesterday"), 1, 1),
    "7d": (_("Last 7 days"), 6, 0),
    "30d": (_("Last 30 days"), 29, 0),
}


def last_message_within(period: str, since: date | None, until: date | None) -> Q:
    """Both days are included, whichever of them comes first."""
    if period:
        since, until = (timezone.localdate() - timedelta(days=ago) for ago in RECENT[period][1:])
    if since and until and since > until:
        since, until = until, since
    within = Q()
    if since:
        within &= Q(last_message_at__gte=timezone.make_aware(datetime.combine(since, time.min)))
    if until:
        within &= Q(last_message_at__lte=timezone.make_aware(datetime.combine(until, time.max)))
    return within
