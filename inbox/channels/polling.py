"""Asks providers that do not push for their news."""

from datetime import timedelta
from typing import cast

import structlog
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone, translation

from inbox.channels import arrivals, calls
from inbox.channels.accounts import note_breakage
from inbox.channels.adapter import CallFailed, Polled
from inbox.channels.registry import ADAPTERS
from inbox.models import Breakage, ChannelAccount, Fingerprint

log = structlog.get_logger(__name__)

# The next poll is due by then if this one's worker dies. Of two that overlap, one is discarded.
LEASE = timedelta(seconds=30)
SILENCE_BEFORE_BREAKAGE = timedelta(minutes=10)
# A wrong password that is tried too often gets the account locked.
SLOWER_WHEN_REFUSED = 10
LONGEST_PAUSE = timedelta(hours=1)


def polled_kinds() -> list[str]:
    return [str(kind) for kind, adapter in ADAPTERS.items() if isinstance(adapter, Polled)]


def claim(account_id: int) -> ChannelAccount | None:
    now = timezone.now()
    account = ChannelAccount.objects.filter(id=account_id, removed_at=None)
    is_ours = account.filter(poll_due_at__lte=now).update(poll_due_at=now + LEASE)
    return account.filter(poll_due_at=now + LEASE).first() if is_ours else None


def poll(account: ChannelAccount) -> None:
    adapter, interval = cast(Polled, ADAPTERS[account.kind]), LEASE
    if not adapter.is_polled(account):
        _pause(account, LONGEST_PAUSE)
        return
    try:
        with calls.calling(account) as (_adapter, credentials):
            interval = adapter.poll_interval(credentials)
            with translation.override(account.organization.language):
                update, cursor = adapter.poll(credentials, account.poll_cursor)
    except CallFailed as failure:
        _note_failure(account, failure.outcome.problem, interval)
        return
    due_at = timezone.now() + (timedelta() if update.has_more else interval)
    # Together, so that the cursor never passes news that was not written down.
    with transaction.atomic():
        if _unless_overtaken(account).update(poll_cursor=cursor, poll_due_at=due_at):
            place = {"organization_id": account.organization_id, "account": account}
            seen = [Fingerprint(**place, digest=digest) for digest in update.fingerprints]
            Fingerprint.objects.bulk_create(seen, ignore_conflicts=True)
            arrivals.accept(account, [update])
    if account.breakage in (Breakage.IMAP_LOGIN, Breakage.SIGN_IN, Breakage.SILENT):
        note_breakage(account, "")


def _note_failure(account: ChannelAccount, problem: str, interval: timedelta) -> None:
    log.warning("poll_failed", account_id=account.pk, problem=problem)
    slowdown = SLOWER_WHEN_REFUSED if problem in calls.BREAKAGES else 1
    _pause(account, min(interval * slowdown, LONGEST_PAUSE))
    silence = timezone.now() - (account.last_heard_at or account.created_at)
    if silence > SILENCE_BEFORE_BREAKAGE and not account.breakage:
        note_breakage(account, Breakage.SILENT)


def _pause(account: ChannelAccount, duration: timedelta) -> None:
    """Unless new settings have made a poll due meanwhile."""
    leased = ChannelAccount.objects.filter(id=account.pk, poll_due_at=account.poll_due_at)
    leased.update(poll_due_at=timezone.now() + duration)


def _unless_overtaken(account: ChannelAccount) -> QuerySet[ChannelAccount]:
    cursor = account.poll_cursor
    same = Q(poll_cursor__isnull=True) if cursor is None else Q(poll_cursor=cursor)
    return ChannelAccount.objects.filter(same, id=account.pk, removed_at=None)
