"""Asks providers that do not push for their news. One worker at a time has each account."""

from datetime import timedelta

import structlog
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from inbox.channels import arrivals, calls
from inbox.channels.adapter import CallFailed, Polled
from inbox.channels.registry import ADAPTERS
from inbox.models import ChannelAccount

log = structlog.get_logger(__name__)

# The next poll is due by then if this one fails, or its worker dies.
LEASE = timedelta(minutes=2)


def polled_kinds() -> list[str]:
    return [str(kind) for kind, adapter in ADAPTERS.items() if isinstance(adapter, Polled)]


def claim(account_id: int) -> ChannelAccount | None:
    now = timezone.now()
    account = ChannelAccount.objects.filter(id=account_id, removed_at=None)
    is_ours = account.filter(poll_due_at__lte=now).update(poll_due_at=now + LEASE)
    return account.filter(poll_due_at=now + LEASE).first() if is_ours else None


def poll(account: ChannelAccount) -> None:
    language = account.organization.language
    try:
        with calls.calling(account) as (adapter, credentials), translation.override(language):
            assert isinstance(adapter, Polled)
            update, cursor = adapter.poll(credentials, account.poll_cursor)
            due_at = timezone.now() + adapter.poll_interval(credentials)
    except CallFailed as failure:
        log.warning("poll_failed", account_id=account.pk, problem=failure.outcome.problem)
        return
    # Together, so that the cursor never passes news that was not written down.
    with transaction.atomic():
        if _while_leased(account).update(poll_cursor=cursor, poll_due_at=due_at):
            arrivals.accept(account, [update])


def _while_leased(account: ChannelAccount) -> QuerySet[ChannelAccount]:
    return ChannelAccount.objects.filter(id=account.pk, poll_due_at=account.poll_due_at)
