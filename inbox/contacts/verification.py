"""Whether we know who a contact is, and who writes in a conversation."""

from inbox.contacts import gateway_ids
from inbox.contacts.chat_threads import SIGNED_IN
from inbox.contacts.identities import TRUSTED_WITH_PHONES
from inbox.models import Author, Channel, Contact, Conversation, Identity


def vouched_details(conversation: Conversation) -> dict[str, str]:
    """Those of `external_id`, `phone` and `email` by which a tool may name this customer.

    Empty unless whoever writes in this conversation is verified.
    """
    if not has_verified_writer(conversation):
        return {}
    contact = conversation.contact
    identity = main_identity(contact)
    named = {"external_id": identity.external_id} if identity and _is_proven(identity) else {}
    return named | contact.vouched_addresses


def has_verified_writer(conversation: Conversation) -> bool:
    """A verified contact may have conversations in which anyone could be writing."""
    if conversation.is_team_only:  # a group, or a gateway itself
        return False
    if conversation.channel == Channel.CHAT:
        return conversation.thread_id == SIGNED_IN
    if conversation.is_mail:
        return _are_latest_mails_vouched(conversation)
    return conversation.channel in TRUSTED_WITH_PHONES


def is_verified(contact: Contact) -> bool:
    return any(map(_is_proven, contact.identities.all()))


def is_a_person(contact: Contact) -> bool:
    return not any(map(_is_a_crowd_or_gateway, contact.identities.all()))


def main_identity(contact: Contact) -> Identity | None:
    """A program's own id for them, or else their oldest, which no import changes."""
    return min(
        contact.identities.all(),
        key=lambda each: (each.channel != Channel.API, each.was_merged, each.pk),
        default=None,
    )


def _is_proven(identity: Identity) -> bool:
    is_trusted = identity.is_vouched or identity.channel in TRUSTED_WITH_PHONES
    return is_trusted and not _is_a_crowd_or_gateway(identity)


def _is_a_crowd_or_gateway(identity: Identity) -> bool:
    alias = identity.external_id.rpartition(":")[2]  # its inbox's id may come first
    is_no_person = gateway_ids.is_a_crowd(alias) or gateway_ids.is_control([alias])
    return identity.channel == Channel.GATEWAY and is_no_person


def _are_latest_mails_vouched(conversation: Conversation) -> bool:
    """The last, and all that wait for an answer: a true mail does not cover for a forged one."""
    theirs = conversation.messages.filter(author=Author.CUSTOMER).order_by("id")
    if not theirs.values_list("mail__is_vouched", flat=True).last():
        return False
    return not conversation.unanswered().exclude(mail__is_vouched=True).exists()
