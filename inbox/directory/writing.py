"""The team writes first. It is an operator's reply, in a conversation made for it."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from audit.trail import record
from inbox.access import conversation_for, lock_for, teams_of
from inbox.actions import state
from inbox.actions.changing import external_id_taken
from inbox.actions.intake import Incoming, Sender, lock_conversation, repeated
from inbox.actions.openings import mark_as_opening
from inbox.actions.operators import post_message, take_over_locked
from inbox.channels import routes
from inbox.channels.email.own_ids import new_thread_id
from inbox.channels.gateway import contacts as gateways
from inbox.channels.gateway.conversations import note_route
from inbox.channels.gateway.inboxes import thread_of
from inbox.channels.operators import send_template, templates_of
from inbox.contacts.reach import contact_for
from inbox.directory.recipients import Recipient, lock_addressee, recipient_on
from inbox.models import Author, Channel, ChannelAccount, Contact, Conversation, Message, Route
from inbox.outbox.publishing import window_is_closed
from inbox.privacy.deletion import atomic_despite_deadlocks
from tenants.errors import Conflict, NotFound, Refused
from tenants.models import Grant

# The same words to the same person again, this soon, are a double click.
REPEAT_WITHIN = timedelta(minutes=1)


@dataclass(frozen=True)
class Opening:
    text: str = ""
    subject: str = ""
    template: dict[str, Any] | None = None  # the arguments of `send_template`
    external_id: str = ""


def write_first(
    grant: Grant, contact_id: int, channel_id: int, opening: Opening
) -> tuple[Conversation, bool]:
    """Returns the conversation, and whether the message is new."""
    account = ChannelAccount.objects.visible_to(grant).filter(id=channel_id).first()
    if account is None:
        raise NotFound(field="channel_id")
    recipient = _recipient(account, contact_for(grant, contact_id))
    if opening.template and not recipient.takes_templates:
        raise Refused("no_templates", _("This channel has no templates."), "template")
    if opening.template:
        templates_of(account, afresh=False)  # which may ask the provider, so before any lock
    conversation_id, is_new = _write(grant, contact_id, account, opening)
    return conversation_for(grant, conversation_id), is_new


def _recipient(account: ChannelAccount, contact: Contact) -> Recipient:
    if recipient := recipient_on(account, contact):
        return recipient
    if account.kind == Channel.EMAIL:
        raise Refused("no_address", _("This contact has no e-mail."), "contact_id")
    message = _("This contact has no phone number with its country and area codes.")
    raise Refused("no_address", message, "contact_id")


@atomic_despite_deadlocks
def _write(
    grant: Grant, contact_id: int, account: ChannelAccount, opening: Opening
) -> tuple[int, bool]:
    if account.kind == Channel.GATEWAY:
        gateways.take_turn(grant.organization_id)
    named = contact_for(grant, contact_id, locked=True)
    recipient = _recipient(account, named)
    contact = lock_addressee(grant, named, recipient)
    if named.is_blocked_on(account.site_id) or contact.is_blocked_on(account.site_id):
        message = _("This person is blocked, so nobody would see their answer.")
        raise Conflict("blocked", message, "contact_id")
    if first := _sent_already(contact, account, opening):
        return first.conversation_id, False
    conversation = _open(grant, contact, recipient, opening)
    if opening.template:
        sent, _is_new = send_template(
            grant, conversation.pk, **opening.template, external_id=opening.external_id
        )
    elif window_is_closed(conversation):
        message = _("Until this customer writes, WhatsApp takes only an approved template.")
        raise Conflict("window_closed", message, "template")
    else:
        sent, _is_new = post_message(
            grant, conversation.pk, opening.text, external_id=opening.external_id
        )
    mark_as_opening(sent)
    if conversation.has_unanswered:
        _keep_waiting(grant, conversation)
    record("conversation.started", conversation, actor=grant.actor, channel_id=account.pk)
    return conversation.pk, True


def _keep_waiting(grant: Grant, before: Conversation) -> None:
    """Whoever writes first has not read what the customer asked, and so has not answered it."""
    conversation = lock_for(grant, before.pk)
    state.mark_answered(conversation, before.answered_through)
    state.save_and_announce(conversation)


def _sent_already(contact: Contact, account: ChannelAccount, opening: Opening) -> Message | None:
    if opening.external_id:
        first = repeated(account.organization_id, Author.OPERATOR, opening.external_id)
        place = first and (first.conversation.contact_id, first.conversation.channel)
        if place and place != (contact.pk, account.kind):
            raise external_id_taken()
        return first
    recent = Message.objects.filter(
        conversation__contact=contact,
        conversation__route__account=account,
        private=False,
        created_at__gt=timezone.now() - REPEAT_WITHIN,
    )
    last = recent.order_by("id").last()
    return last if last and _is_the_same(last, account, opening) else None


def _is_the_same(message: Message, account: ChannelAccount, opening: Opening) -> bool:
    if message.author != Author.OPERATOR:
        return False
    if opening.template is None:
        subject = _subject(account, opening)
        text = account.organization.without_cards(opening.text)
        return (message.text, message.conversation.subject) == (text, subject)
    sent, wanted = (message.particulars or {}).get("template", {}), opening.template
    return (
        sent.get("name") == wanted["name"]
        and wanted.get("language", "") in ("", sent["language"])
        and sent["values"] == wanted.get("parameters", {})
    )


def _subject(account: ChannelAccount, opening: Opening) -> str:
    if account.kind != Channel.EMAIL:
        return ""
    with translation.override(account.organization.language):
        usual = _("A message from %(name)s") % {"name": account.organization.name}
    return account.organization.without_cards(" ".join(opening.subject.split())) or usual


def _open(grant: Grant, contact: Contact, recipient: Recipient, opening: Opening) -> Conversation:
    """Each mail starts a thread. On WhatsApp a customer has only one, which may be open already."""
    account = recipient.account
    threads = {Channel.EMAIL.value: new_thread_id(), Channel.GATEWAY.value: thread_of(account)}
    place = Incoming(
        Sender(account.kind, recipient.address),
        "",
        subject=_subject(account, opening),
        thread_id=threads.get(account.kind, ""),
    )
    now = timezone.now()
    conversation = lock_conversation(account.organization, account.site, contact, place, now)
    if not grant.sees_team(conversation.team_id):
        _bring_into_reach(grant, conversation)
    take_over_locked(conversation, grant)
    if account.kind == Channel.GATEWAY:
        details = {"name": contact.name, "phone_number": recipient.address}
        entry = recipient.entry or gateways.find_or_make(account, details, grant.actor)
        note_route(conversation, entry)
    else:
        elsewhere = Route.objects.exclude(account=account, recipient=recipient.address)
        elsewhere.filter(conversation=conversation).delete()
        routes.start(conversation, account, recipient.address)
    state.save_and_announce(conversation)
    return conversation


def _bring_into_reach(grant: Grant, conversation: Conversation) -> None:
    """For a writer who is limited to their teams. A key may still name one that was deleted."""
    if conversation.messages.exists():
        message = _("Their conversation on this channel is beyond your access.")
        raise Conflict("beyond_teams", message, "channel_id")
    theirs = teams_of(grant).filter(id__in=grant.team_limit or []).order_by("id")
    state.set_team(conversation, theirs.values_list("id", flat=True).first())
