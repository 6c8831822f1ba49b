"""What a visitor does: write, read, leave a way to be reached, and rate."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, apply_changes, record
from inbox.actions import ai, ratings, state
from inbox.actions.intake import Incoming, receive_message, repeated
from inbox.attachments import Upload, check_message
from inbox.chat.allowances import count_message
from inbox.chat.status import is_rated, latest_first, looks_resolved
from inbox.chat.visitors import Visitor
from inbox.contacts.chat_threads import has_contact_alone
from inbox.contacts.pages import Page
from inbox.models import (
    Activity,
    Author,
    Contact,
    Conversation,
    HandoffReason,
    Message,
    Owner,
    Status,
    UnseenReply,
)
from inbox.models.contact import ADDRESSES
from tenants.errors import Conflict, NotFound


def send(
    visitor: Visitor, client_id: str, text: str, files: Sequence[Upload], page: Page | None = None
) -> tuple[Message, bool]:
    """Returns the message and whether it is new. A repeat spends none of their allowance."""
    organization, external_id = visitor.site.organization, visitor.namespace + client_id
    if first := repeated(organization.pk, Author.CUSTOMER, external_id):
        return first, False
    check_message(text, files)
    count_message(visitor, files)
    incoming = Incoming(
        visitor.sender,
        text,
        external_id,
        files=tuple(files),
        thread_id=visitor.thread_id,
        page=page,
    )
    return receive_message(organization, visitor.site, incoming, actor=SYSTEM, expect_new=True)


@transaction.atomic
def ask_for_person(
    visitor: Visitor, client_id: str, text: str, files: Sequence[Upload], page: Page | None
) -> tuple[Message, bool]:
    """The button hands off by itself: no model is asked, and no silence is waited for."""
    message, is_new = send(visitor, client_id, text, files, page)
    conversation = Conversation.objects.get(id=message.conversation_id)  # intake has locked it
    if is_new and conversation.owner == Owner.AI and conversation.status == Status.OPEN:
        with translation.override(conversation.organization.language):
            summary = _("The customer pressed “Talk to a person”.")
        ai.hand_off(conversation, ai.Handoff(HandoffReason.CUSTOMER_REQUEST, summary), run_id=None)
    return message, is_new


@transaction.atomic
def see(visitor: Visitor, through: int) -> None:
    """The replies up to that message need no e-mail. Like an operator's reading, not audited."""
    seen = UnseenReply.objects.filter(message_id__lte=through)
    theirs = visitor.conversations().filter(id__in=seen.values("conversation")).order_by("id")
    seen.filter(conversation__in=list(theirs.select_for_update(no_key=True))).delete()


@transaction.atomic
def leave_contact(visitor: Visitor, details: dict[str, str]) -> None:
    """Also corrects them. Nobody has proved they are theirs, so they lead to no other contact."""
    if "name" in details:
        details = details | {"name": visitor.site.organization.without_cards(details["name"])}
    contact = _lock_contact(visitor)
    conversation = latest_first(visitor).select_for_update(no_key=True).first()
    if conversation is None:
        raise NotFound
    is_alone = has_contact_alone(contact, visitor.thread_id)
    changed = apply_changes(contact, details if is_alone else _as_claims(visitor, contact, details))
    if not changed:  # a repeat
        return
    contact.save(update_fields=list(changed))
    # Only a first attempt is counted against an address's limits.
    if changed.keys() & {"email", "left_in_chat"}:
        UnseenReply.objects.filter(conversation__in=visitor.conversations()).update(attempts=0)
    state.add_activity(conversation, Activity.LEFT_CONTACT)
    record("contact.details_left", contact, actor=SYSTEM, fields=sorted(changed))
    state.save_and_announce(conversation)


def _as_claims(visitor: Visitor, contact: Contact, details: dict[str, str]) -> dict[str, Any]:
    """For a contact known from elsewhere too, they only fill a gap or correct their own claim."""
    earlier = contact.left_in_chat.get(visitor.thread_id, {})
    left = {name: details[name] for name in ADDRESSES if details.get(name)}
    return {
        name: value
        for name, value in details.items()
        if getattr(contact, name) in ("", earlier.get(name))
        and name not in contact.vouched_addresses
    } | {"left_in_chat": contact.left_in_chat | {visitor.thread_id: left}}


@transaction.atomic
def rate(visitor: Visitor, conversation_id: int, rating: int, comment: str) -> None:
    contact = _lock_contact(visitor)
    conversation = (
        visitor.conversations().select_for_update(no_key=True).filter(id=conversation_id).first()
    )
    if conversation is None:
        raise NotFound
    if not looks_resolved(conversation, contact):
        raise Conflict("not_resolved", _("You can rate this conversation once it is resolved."))
    if is_rated(conversation):  # a repeat
        return
    ratings.rate(conversation, rating, comment)
    state.save_and_announce(conversation)


def _lock_contact(visitor: Visitor) -> Contact:
    """Before the conversation, which is the order that intake takes them in."""
    if visitor.contact:
        for contact in Contact.objects.select_for_update(no_key=True).filter(id=visitor.contact.pk):
            return contact
    raise NotFound
