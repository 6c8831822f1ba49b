"""Tells whoever imports what retention will do to the history, and when."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Count, Min
from django.utils import timezone

from inbox.models import Channel, Conversation
from tenants.models import Organization


def retention_warnings(organization: Organization, unsaved: list[datetime]) -> Iterator[str]:
    """`unsaved` has the time of the last message of each conversation that a dry run found."""
    days, grace = organization.inbox_retention_days, organization.inbox_retention_grace_days
    now = timezone.now()
    cutoff = now - timedelta(days=days)
    here = Conversation.objects.filter(
        organization=organization,
        channel=Channel.IMPORTED,
        archived_at=None,
        legal_hold=False,
        last_message_at__lt=cutoff,
    ).aggregate(count=Count("id"), since=Min("restored_at", default=now))
    if count := here["count"] + sum(moment < cutoff for moment in unsaved):
        archived = here["since"] + timedelta(days=days)
        yield (
            f"Warning: {count} imported conversation(s) are older than the retention period of "
            f"{days} days. Importing starts that period again, so they will be archived from "
            f"{archived:%Y-%m-%d} and deleted for good from "
            f"{archived + timedelta(days=grace):%Y-%m-%d}. To keep them longer, raise "
            "inbox_retention_days in the settings before then."
        )
    yield f"A contact who has no conversation is deleted after {days} days."
