"""Accepting a customer's message: one transaction, which depends on PostgreSQL alone."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from audit.trail import Actor, record
from inbox.actions import ratings, returning, state
from inbox.actions.attachment_text import ask_for_text
from inbox.attachments import Upload, is_decoration
from inbox.contacts.identities import Sender as Sender
from inbox.contacts.identities import lock_contact
from inbox.contacts.pages import Page
from inbox.models import Activity, Author, Contact, Conversation, Message, Owner, Status
from inbox.ratings.reading import Answer
from tenants.models import AgentMode, Organization, Site
from tenants.postgres.precompiled import Precompiled

HISTORY_AGE = timedelta(days=1)
REOPENING_WINDOW = timedelta(days=1)
# People take days to answer an e-mail.
MAIL_REOPENING_WINDOW = timedelta(days=7)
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
    subject: str = ""
    thread_id: str = ""
    quoted: str = ""
    is_team_only: bool = False
    page: Page | None = None


def receive_message(
    organization: Organization,
    site: Site,
    incoming: Incoming,
    *,
    actor: Actor,
    expect_new: bool = False,
) -> tuple[Message, bool]:
    """Returns the message and whether it is new. A repeated external id gives the first one.

    A caller that has just asked `repeated` passes `expect_new`, which saves asking again.
    """
    find_first = partial(repeated, organization.pk, Author.CUSTOMER, incoming.external_id)
    first, attempts_left = None if expect_new else find_first(), ATTEMPTS
    while first is None:
        try:
            return _store(organization, site, incoming, actor), True
        except IntegrityError:
            first, attempts_left = find_first(), attempts_left - 1
            if first is None and not attempts_left:
                raise
            if first is None and organization.default_team_id:  # it may just have been deleted
                organization.refresh_from_db(fields=["default_team_id"])
    return first, False


def repeated(organization_id: int, author: Author, external_id: str) -> Message | None:
    return _with_external_id.first(organization_id, author, external_id) if external_id else None


@Precompiled
def _with_external_id(organization_id: int, author: str, external_id: str) -> QuerySet[Message]:
    return Message.objects.filter(
        organization_id=organization_id, author=author, external_id=external_id
    )


@transaction.atomic
def _store(organization: Organization, site: Site, incoming: Incoming, actor: Actor) -> Message:
    sender = replace(incoming.sender, name=organization.without_cards(incoming.sender.name))
    contact = lock_contact(organization, site, sender)
    now = timezone.now()
    sent_at = min(incoming.sent_at or now, now)
    latest = _lock_latest_of(organization, site, contact, incoming)
    rating = _rating_in(incoming, latest, site, contact, sent_at) if latest else None
    if rating and rating.is_only_a_rating:
        incoming = replace(incoming, wants_answer=False)
    if latest and (rating or _goes_on(latest, site, contact, incoming)):
        conversation = latest
    else:
        conversation = _start(organization, site, contact, incoming, sent_at, latest)
    is_thanks = returning.only_thanks(conversation, contact, incoming.text, incoming.subject)
    if is_thanks and not _has_files(incoming):
        incoming = replace(incoming, wants_answer=False)
    as_stored = state.columns_of(conversation)
    if conversation.resolved_at and not _needs_nobody(contact, site, incoming):
        returning.reopen(conversation)
    is_old = now - sent_at > HISTORY_AGE
    message = state.add_message(
        conversation,
        Author.CUSTOMER,
        incoming.text,
        files=incoming.files,
        quoted=incoming.quoted,
        external_id=incoming.external_id,
        sent_at=sent_at,
        is_history=is_old if incoming.wants_answer is None else not incoming.wants_answer,
        activity=Activity.RATED.value if rating and rating.is_only_a_rating else "",
        **_note_page(conversation, incoming.page),
    )
    if incoming.files and not _needs_nobody(contact, site, incoming):
        ask_for_text(conversation, message)
    if rating:
        ratings.take_answer(conversation, rating)
    if incoming.priority and conversation.owner == Owner.AI:
        conversation.priority = incoming.priority
    elif incoming.priority:  # what a handoff or an operator set is never lowered by a message
        conversation.raise_priority(incoming.priority)
    if contact.is_blocked_on(site.pk):  # stored, but marked as answered
        conversation.answered_through = conversation.asked_through = message.pk
    elif not message.is_history:
        _await_answer(conversation, message)
    record("message.received", message, actor=actor, conversation_id=conversation.pk)
    state.save_and_announce(conversation, as_stored)
    return message


def _note_page(conversation: Conversation, page: Page | None) -> dict[str, Any]:
    """Returns the message's part of it."""
    if page is None:
        return {}
    masked = conversation.organization.without_cards
    page = Page(url=masked(page["url"]), title=masked(page["title"]))
    has_moved, conversation.page = conversation.page != page, page
    return {"particulars": {"page": page, "has_moved": has_moved}}


def lock_conversation(
    organization: Organization, site: Site, contact: Contact, incoming: Incoming, sent_at: datetime
) -> Conversation:
    """The one that is open, else one resolved lately, else a new one."""
    latest = _lock_latest_of(organization, site, contact, incoming)
    if latest and _goes_on(latest, site, contact, incoming):
        return latest
    return _start(organization, site, contact, incoming, sent_at, latest)


def _lock_latest_of(
    organization: Organization, site: Site, contact: Contact, incoming: Incoming
) -> Conversation | None:
    latest = _lock_latest.first(contact.pk, site.pk, incoming.sender.channel, incoming.thread_id)
    if latest:
        latest.organization = organization
    return latest


def _goes_on(latest: Conversation, site: Site, contact: Contact, incoming: Incoming) -> bool:
    return _needs_nobody(contact, site, incoming) or not _ended_long_ago(latest)


def _rating_in(
    incoming: Incoming, latest: Conversation, site: Site, contact: Contact, sent_at: datetime
) -> Answer | None:
    if _needs_nobody(contact, site, incoming):
        return None
    has_files = _has_files(incoming)
    return ratings.answer_in(latest, contact, incoming.text, sent_at, has_files=has_files)


def _has_files(incoming: Incoming) -> bool:
    return not all(map(is_decoration, incoming.files))


def _start(
    organization: Organization,
    site: Site,
    contact: Contact,
    incoming: Incoming,
    sent_at: datetime,
    latest: Conversation | None,
) -> Conversation:
    needs_nobody = _needs_nobody(contact, site, incoming)
    return Conversation.objects.create(
        organization=organization,
        site=site,
        contact=contact,
        channel=incoming.sender.channel,
        thread_id=incoming.thread_id,
        subject=organization.without_cards(incoming.subject),
        previous_id=latest.pk if latest and latest.is_mail else None,
        status=(Status.RESOLVED if needs_nobody else Status.OPEN).value,
        resolved_at=timezone.now() if needs_nobody else None,
        is_team_only=incoming.is_team_only,
        owner=(Owner.HUMAN if incoming.is_team_only else Owner.AI).value,
        last_message_at=sent_at,
    )


@Precompiled
def _lock_latest(
    contact_id: int, site_id: int, channel: str, thread_id: str
) -> QuerySet[Conversation]:
    theirs = Conversation.objects.filter(
        contact_id=contact_id,
        site_id=site_id,
        channel=channel,
        thread_id=thread_id,
        archived_at=None,
    )
    # An unresolved one has no resolved_at, and descending order puts nulls first.
    return theirs.select_for_update(no_key=True).order_by("-resolved_at")[:1]


def _needs_nobody(contact: Contact, site: Site, incoming: Incoming) -> bool:
    """Such a message is stored, but opens no conversation."""
    return contact.is_blocked_on(site.pk) or incoming.wants_answer is False


def _ended_long_ago(conversation: Conversation) -> bool:
    resolved_at = conversation.resolved_at
    window = MAIL_REOPENING_WINDOW if conversation.is_mail else REOPENING_WINDOW
    return resolved_at is not None and timezone.now() - resolved_at > window


def _await_answer(conversation: Conversation, message: Message) -> None:
    state.set_open(conversation)
    news = conversation.news
    news.question, news.is_first_question = message, not conversation.asked_through
    news.was_passed_to_people |= conversation.is_team_only and not conversation.needs_person_since
    starts_a_burst = (
        conversation.has_draft or conversation.asked_through == conversation.attended_through
    )
    conversation.asked_through = message.pk
    conversation.last_asked_at = message.created_at
    conversation.waiting_since = conversation.waiting_since or message.created_at
    if starts_a_burst:
        conversation.burst_started_at = message.created_at
    state.discard_draft(conversation)
    if conversation.owner == Owner.AI and conversation.organization.agent_mode == AgentMode.OFF:
        state.give_to_people(conversation)
        state.add_activity(conversation, Activity.AI_OFF)
    state.schedule_reply(conversation)
