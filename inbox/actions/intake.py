"""Accepting a customer's message: one transaction, which depends on PostgreSQL alone."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from audit.trail import Actor, record
from inbox.actions import state
from inbox.actions.identities import Sender as Sender
from inbox.actions.identities import lock_contact
from inbox.attachments import Upload
from inbox.models import Activity, Author, Contact, Conversation, Message, Owner, Status
from tenants.models import AgentMode, Organization, Site

HISTORY_AGE = timedelta(days=1)
REOPENING_WINDOW = timedelta(days=1)
# Two races can be lost in turn: for the contact, and for the external id.
ATTEMPTS = 3


@dataclass(frozen=True)
class Incoming:
    sender: Sender
    text: str
    external_id: str = ""
    sent_at: datetime | None = None
    priority: str | None = None
    files: tuple[Upload, ...] = ()
    # True however old it is; False for the likes of a reaction; None to judge by its age.
    wants_answer: bool | None = None


def receive_message(
    organization: Organization, site: Site, incoming: Incoming, *, actor: Actor
) -> tuple[Message, bool]:
    """Returns the message and whether it is new. A repeated external id gives the first one."""
    attempts_left = ATTEMPTS
    while not (first := repeated(organization.pk, Author.CUSTOMER, incoming.external_id)):
        try:
            return _store(organization, site, incoming, actor), True
        except IntegrityError:
            attempts_left -= 1
            if not attempts_left:
                raise
    return first, False


def repeated(organization_id: int, author: Author, external_id: str) -> Message | None:
    if not external_id:
        return None
    same = Message.objects.filter(organization_id=organization_id, external_id=external_id)
    return next(iter(same.filter(author=author)), None)


@transaction.atomic
def _store(organization: Organization, site: Site, incoming: Incoming, actor: Actor) -> Message:
    contact = lock_contact(organization, site, incoming.sender)
    now = timezone.now()
    sent_at = min(incoming.sent_at or now, now)
    conversation = _lock_conversation(organization, site, contact, incoming, sent_at)
    is_old = now - sent_at > HISTORY_AGE
    message = state.add_message(
        conversation,
        Author.CUSTOMER,
        incoming.text,
        files=incoming.files,
        external_id=incoming.external_id,
        sent_at=sent_at,
        is_history=is_old if incoming.wants_answer is None else not incoming.wants_answer,
    )
    if incoming.priority and conversation.owner == Owner.AI:
        conversation.priority = incoming.priority
    elif incoming.priority:  # what a handoff or an operator set is never lowered from outside
        conversation.raise_priority(incoming.priority)
    if contact.is_blocked_on(site.pk):  # kept as evidence, and brought before nobody
        conversation.answered_through = conversation.asked_through = message.pk
    elif not message.is_history:
        _await_answer(conversation, message)
    record("message.received", message, actor=actor, conversation_id=conversation.pk)
    state.save_and_announce(conversation)
    return message


def _lock_conversation(
    organization: Organization, site: Site, contact: Contact, incoming: Incoming, sent_at: datetime
) -> Conversation:
    channel = incoming.sender.channel
    place = {"organization": organization, "site": site, "contact": contact, "channel": channel}
    # An unresolved one has no resolved_at, and descending order puts nulls first.
    newest = (
        Conversation.objects.locked().filter(**place, archived_at=None).order_by("-resolved_at")
    )
    conversation = newest.first()
    if conversation and conversation.resolved_at is None:
        return conversation
    if contact.is_blocked_on(site.pk) or incoming.wants_answer is False:
        closed = {"status": Status.RESOLVED, "resolved_at": timezone.now()}
        return conversation or Conversation.objects.create(
            **place, **closed, last_message_at=sent_at
        )
    resolved_at = conversation and conversation.resolved_at
    if conversation and resolved_at and timezone.now() - resolved_at <= REOPENING_WINDOW:
        state.set_open(conversation)
        state.give_to_ai(conversation)
        state.add_activity(conversation, Activity.REOPENED)
        return conversation
    return Conversation.objects.create(**place, last_message_at=sent_at)


def _await_answer(conversation: Conversation, message: Message) -> None:
    state.set_open(conversation)
    conversation.asked_through = message.pk
    conversation.last_asked_at = message.created_at
    if conversation.has_draft or not conversation.waiting_since:  # a new burst begins
        conversation.waiting_since = message.created_at
    state.discard_draft(conversation)
    if conversation.owner == Owner.AI and conversation.organization.agent_mode == AgentMode.OFF:
        state.give_to_people(conversation)
        state.add_activity(conversation, Activity.AI_OFF)
    state.schedule_reply(conversation)
