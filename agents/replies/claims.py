"""The lease on a due conversation. Any number of workers may race for it."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import structlog
from django.db import DatabaseError, transaction
from django.db.models import Q, QuerySet, Subquery
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.models import Outcome, Run
from agents.replies import outages
from agents.replies.failures import note_failure
from agents.replies.files import end_of_wait
from agents.replies.limits import limit_reached
from agents.replies.queue import horizon_at
from audit.models import Event
from audit.trail import SYSTEM, current_request_id
from inbox.actions import ai, state
from inbox.actions.agent_mode import send_to_people
from inbox.channels.arrivals import has_unstored_echo
from inbox.live.events import announce
from inbox.models import Conversation, HandoffReason, Message, Owner
from inbox.outbox import publishing
from tenants.models import AgentMode
from tenants.postgres.pool import release_connection
from tenants.postgres.precompiled import Precompiled
from tenants.scope import tenant

LEASE_MARGIN = timedelta(seconds=10)
# A dead worker is noticed by then. An attempt that may take longer renews its lease.
LONGEST_LEASE = timedelta(seconds=40)
RENEWAL_SECONDS = 10


@dataclass(frozen=True)
class Claim:
    conversation: Conversation  # as it was when claimed
    token: uuid.UUID
    due_at: datetime
    run: Run

    def lock_if_held(self) -> Conversation | None:
        return _lock_leased.first(self.conversation.pk, self.token)

    def read_if_held(self) -> Conversation | None:
        return _read_leased.first(self.conversation.pk, self.token)

    def lock_if_wanted(self) -> Conversation | None:
        conversation = self.lock_if_held()
        return None if conversation is None or self.is_overtaken(conversation) else conversation

    @contextmanager
    def renewed(self) -> Iterator[None]:
        done = threading.Event()
        timeout = timedelta(milliseconds=self.conversation.organization.agent_timeout_ms)
        if timeout + LEASE_MARGIN > LONGEST_LEASE:
            threading.Thread(target=self._renew_until, args=[done], daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _renew_until(self, done: threading.Event) -> None:
        held = Conversation.objects.filter(id=self.conversation.pk, lease_token=self.token)
        while not done.wait(RENEWAL_SECONDS):
            with tenant(self.conversation.organization_id), suppress(DatabaseError):
                held.update(lease_expires_at=timezone.now() + LONGEST_LEASE)
            release_connection()

    def is_overtaken(self, conversation: Conversation) -> bool:
        """By the team's reply, or by a newer message until the longest wait has passed."""
        if has_unstored_echo(conversation):
            return True
        wrote_again = conversation.asked_through > self.run.through
        # Sending a draft answers everything before it, so a draft must have read it all.
        is_draft = conversation.organization.agent_mode == AgentMode.DRAFT
        return wrote_again and (is_draft or timezone.now() < conversation.latest_reply_time())


@Precompiled
def _read_leased(id: int, token: uuid.UUID) -> QuerySet[Conversation]:
    return Conversation.objects.filter(id=id, lease_token=token).select_related("organization")


@Precompiled
def _lock_leased(id: int, token: uuid.UUID) -> QuerySet[Conversation]:
    return Conversation.objects.locked().filter(id=id, lease_token=token)


@Precompiled
def _lock_claimable(id: int, now: datetime, horizon: datetime) -> QuerySet[Conversation]:
    return (
        Conversation.objects.locked()
        .filter(id=id, archived_at=None, reply_due_at__lte=horizon)
        .filter(Q(owner=Owner.AI) | Q(attended_through__isnull=False))
        .filter(Q(lease_token=None) | Q(lease_expires_at__lt=now))
    )


@Precompiled
def _arrival_of(organization_id: int, message_id: int) -> QuerySet[Event]:
    """It has the request's id. A task cannot carry that, since any task may start any reply."""
    stored_at = Subquery(Message.objects.filter(id=message_id).values("created_at"))
    return Event.objects.only("request_id").filter(
        organization_id=organization_id,
        created_at__range=(stored_at, stored_at + timedelta(minutes=1)),  # for the index
        action="message.received",
        target_id=message_id,
    )


@transaction.atomic
def claim(conversation_id: int) -> Claim | None:
    now = timezone.now()
    conversation = _lock_claimable.first(conversation_id, now, horizon_at(now))
    # The sweep comes back for one that had an echo, if the AI still has it once that is stored.
    if conversation is None or has_unstored_echo(conversation):
        return None
    asking = _arrival_of.first(conversation.organization_id, conversation.asked_through)
    with structlog.contextvars.bound_contextvars(request_id=asking.request_id if asking else ""):
        return _lease(conversation, now) if _may_run(conversation) else None


def _lease(conversation: Conversation, now: datetime) -> Claim | None:
    if until := end_of_wait(conversation):
        _put_off(conversation, until)
        return None
    organization = conversation.organization
    if not outages.may_ask_the_model(organization):
        _leave_to_people(conversation)
        return None
    assert conversation.reply_due_at
    conversation.lease_token = uuid.uuid4()
    timeout = timedelta(milliseconds=organization.agent_timeout_ms)
    conversation.lease_expires_at = now + min(timeout + LEASE_MARGIN, LONGEST_LEASE)
    conversation.save(update_fields=["lease_token", "lease_expires_at", "failures"])
    announce(conversation)
    publishing.agent_started(conversation)
    run = Run.objects.create(
        organization=organization,
        conversation=conversation,
        through=conversation.asked_through,
        attempt=conversation.failures + 1,
        model=organization.agent_model,
        request_id=current_request_id(),
    )
    return Claim(conversation, conversation.lease_token, conversation.reply_due_at, run)


def _put_off(conversation: Conversation, until: datetime) -> None:
    """A file's text brings the reply forward again. If none comes, the sweep finds it then."""
    state.release_lease(conversation)
    conversation.reply_due_at = until
    state.save_and_announce(conversation)


def _leave_to_people(conversation: Conversation) -> None:
    if conversation.is_attended:
        ai.attend(conversation, through=conversation.asked_through)
    else:
        outages.hand_off_untried(conversation)


def _may_run(conversation: Conversation) -> bool:
    """Hands off and returns False if the AI is off, over a limit or out of retries."""
    if conversation.is_attended:
        return _may_run_in_the_queue(conversation)
    if conversation.organization.agent_mode == AgentMode.OFF:
        send_to_people(conversation, actor=SYSTEM)
        return False
    if conversation.lease_token and not _survives_lapsed_lease(conversation):
        return False
    if summary := limit_reached(conversation):
        ai.hand_off(conversation, ai.Handoff(HandoffReason.LIMIT, summary), run_id=None)
        return False
    return True


def _may_run_in_the_queue(conversation: Conversation) -> bool:
    """A person is already coming, so nothing is tried twice and nothing is handed off again."""
    if conversation.lease_token:
        _fail_abandoned_runs(conversation)
    elif answers_in_the_queue(conversation) and not limit_reached(conversation):
        return True
    ai.attend(conversation, through=conversation.asked_through)
    return False


def answers_in_the_queue(conversation: Conversation) -> bool:
    organization = conversation.organization
    return organization.agent_answers_while_waiting and organization.agent_mode == AgentMode.AUTO


def _survives_lapsed_lease(conversation: Conversation) -> bool:
    error = _fail_abandoned_runs(conversation)
    runs = Run.objects.filter(conversation=conversation)
    last_run_id = runs.order_by("-id").values_list("id", flat=True).first()
    return note_failure(conversation, error, last_run_id)


def _fail_abandoned_runs(conversation: Conversation) -> str:
    with translation.override(conversation.organization.language):
        error = _("the worker stopped in the middle of the attempt")
    running = Run.objects.filter(conversation=conversation, outcome=Outcome.RUNNING)
    running.update(outcome=Outcome.FAILED, error=error)
    return error
