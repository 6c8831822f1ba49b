"""From a reply that is due to a line in the thread. Each step holds the conversation's lock.

A worker claims the replies, connects, marks them as possibly gone, and only then hands the mail
over. If it dies before the mark they are tried again, and if after it, never.
"""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.chat.mail.allowances import take_allowance
from inbox.chat.mail.letter import letter_with, recipient_of
from inbox.models import Activity, Conversation, UnseenReply
from inbox.outbox import threads
from tenants.lib import mail
from tenants.postgres.functions import across_tenants
from tenants.postgres.pool import outlasting_a_restart, release_connection

LEASE = timedelta(minutes=2)
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=30), timedelta(minutes=30)
GIVE_UP_AFTER = timedelta(hours=6)
ENDINGS = {
    mail.Outcome.SENT: Activity.MAILED,
    mail.Outcome.REFUSED: Activity.NOT_MAILED,
    mail.Outcome.UNKNOWN: Activity.MAYBE_MAILED,
}


@dataclass
class Claim:
    conversation_id: int
    ids: list[int]
    attempts: int
    letter: mail.Letter
    is_marked: bool = False

    @property
    def rows(self) -> QuerySet[UnseenReply]:
        return UnseenReply.objects.filter(id__in=self.ids)


def send_due() -> None:
    if mail.is_on():
        for organization_id, conversation_id in across_tenants(
            "unseen_replies_due", timezone.now()
        ):
            threads.work_through(organization_id, partial(claim_replies, conversation_id), send)


@transaction.atomic
def claim_replies(conversation_id: int) -> Claim | None:
    """Once one is due, those after it go along in the same mail."""
    conversation, now = _lock(conversation_id), timezone.now()
    if conversation is None:
        return None
    rows = conversation.unseen_replies.select_related("message").order_by("message")
    # An older one that is being sent, or waits for its retry, holds the newer ones back.
    if waiting := rows.filter(attempts__gt=0, due_at__gt=now).first():
        rows.filter(due_at__lte=now).update(due_at=waiting.due_at)
        return None
    if not rows.filter(due_at__lte=now).exists():
        return None
    _end(conversation, rows.filter(may_have_left=True), Activity.MAYBE_MAILED)
    if not _is_to_be_mailed(conversation):
        rows.delete()
    _end(
        conversation, rows.filter(message__created_at__lt=now - GIVE_UP_AFTER), Activity.NOT_MAILED
    )
    return _claim(conversation, rows)


def _claim(conversation: Conversation, rows: QuerySet[UnseenReply]) -> Claim | None:
    unseen = list(rows)
    if not unseen:
        return None
    replies = [row.message for row in unseen]
    attempts = max(row.attempts for row in unseen)
    if not attempts and not take_allowance(conversation, replies):
        _end(conversation, rows, Activity.MAILED_TOO_MUCH)
        return None
    rows.update(due_at=timezone.now() + LEASE, attempts=F("attempts") + 1)
    letter = letter_with(conversation, replies)
    return Claim(conversation.pk, [row.pk for row in unseen], attempts + 1, letter)


def send(claim: Claim) -> None:
    def may_leave() -> bool:
        claim.is_marked = _mark(claim)
        release_connection()
        return claim.is_marked

    release_connection()
    outcome = mail.send(claim.letter, may_leave=may_leave)
    outlasting_a_restart(lambda: _settle(claim, outcome))


@transaction.atomic
def _mark(claim: Claim) -> bool:
    """While we connected, the visitor may have come back, changed the address or been erased."""
    conversation, rows = _lock(claim.conversation_id), claim.rows.filter(may_have_left=False)
    if conversation is None or rows.count() < len(claim.ids):
        return False
    is_wanted = _is_to_be_mailed(conversation) and recipient_of(conversation) == claim.letter.to
    return is_wanted and bool(rows.update(may_have_left=True))


@transaction.atomic
def _settle(claim: Claim, outcome: mail.Outcome) -> None:
    conversation = _lock(claim.conversation_id)
    if conversation is None:
        return
    if outcome == mail.Outcome.NOT_YET:
        wait = min(FIRST_RETRY * 2 ** (claim.attempts - 1), LONGEST_RETRY)
        ours = claim.rows.filter(may_have_left=claim.is_marked)  # another worker's mark stays
        ours.update(may_have_left=False, due_at=timezone.now() + wait)
    else:
        claim.rows.delete()
        _tell_the_team(conversation, ENDINGS[outcome], len(claim.ids))


def _lock(conversation_id: int) -> Conversation | None:
    return Conversation.objects.locked().filter(id=conversation_id).first()


def _is_to_be_mailed(conversation: Conversation) -> bool:
    contact = conversation.contact
    is_put_away = conversation.archived_at or contact.is_blocked_on(conversation.site_id)
    return bool(recipient_of(conversation)) and not is_put_away


def _end(conversation: Conversation, rows: QuerySet[UnseenReply], activity: Activity) -> None:
    count, _by_model = rows.delete()
    if count:
        _tell_the_team(conversation, activity, count)


def _tell_the_team(conversation: Conversation, activity: Activity, replies: int) -> None:
    state.add_activity(conversation, activity)
    action = "conversation.mailed" if activity == Activity.MAILED else "conversation.mail_failed"
    record(action, conversation, actor=SYSTEM, outcome=activity, replies=replies)
    state.save_and_announce(conversation)
