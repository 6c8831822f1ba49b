"""Accepting a customer's message: one transaction, which depends on PostgreSQL alone."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from audit.trail import Actor, apply_changes, record
from inbox.actions import state
from inbox.attachments import Upload
from inbox.models import Activity, Author, Contact, Conversation, Identity, Message, Owner, Status
from tenants.models import AgentMode, Organization, Site

HISTORY_AGE = timedelta(days=1)
REOPENING_WINDOW = timedelta(days=1)
# Two races can be lost in turn: for the contact, and for the external id.
ATTEMPTS = 3


@dataclass(frozen=True)
class Sender:
    channel: str
    external_id: str
    name: str = ""
    phone: str = ""
    email: str = ""

    @property
    def details(self) -> dict[str, str]:
        given = {"name": self.name, "phone": self.phone, "email": self.email}
        return {field: value for field, value in given.items() if value}


@dataclass(frozen=True)
class Incoming:
    sender: Sender
    text: str
    external_id: str = ""
    sent_at: datetime | None = None
    priority: str | None = None
    files: tuple[Upload, ...] = ()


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
    contact = _lock_contact(organization, incoming.sender)
    now = timezone.now()
    sent_at = min(incoming.sent_at or now, now)
    conversation = _lock_conversation(organization, site, contact, incoming.sender.channel, sent_at)
    message = state.add_message(
        conversation,
        Author.CUSTOMER,
        incoming.text,
        files=incoming.files,
        external_id=incoming.external_id,
        sent_at=sent_at,
        is_history=now - sent_at > HISTORY_AGE,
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


def _lock_contact(organization: Organization, sender: Sender) -> Contact:
    """Its lock puts this person's messages in single file, so they share one conversation."""
    known = Contact.objects.select_for_update(of=["self"], no_key=True).filter(
        identities__organization=organization,
        identities__channel=sender.channel,
        identities__external_id=sender.external_id,
    )
    for contact in known:
        if changed := apply_changes(contact, sender.details):
            contact.save(update_fields=list(changed))
        return contact
    contact = Contact.objects.create(organization=organization, **sender.details)
    Identity.objects.create(
        organization=organization,
        contact=contact,
        channel=sender.channel,
        external_id=sender.external_id,
    )
    return contact


def _lock_conversation(
    organization: Organization, site: Site, contact: Contact, channel: str, sent_at: datetime
) -> Conversation:
    place = {"organization": organization, "site": site, "contact": contact, "channel": channel}
    # An unresolved one has no resolved_at, and descending order puts nulls first.
    newest = (
        Conversation.objects.locked().filter(**place, archived_at=None).order_by("-resolved_at")
    )
    conversation = newest.first()
    if conversation and conversation.resolved_at is None:
        return conversation
    if contact.is_blocked_on(site.pk):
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
