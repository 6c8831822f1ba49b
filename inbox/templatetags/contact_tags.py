from django import template

from inbox.contacts import verification
from inbox.contacts.duplicates import duplicates_of
from inbox.models import Channel, Contact, Conversation

register = template.Library()

register.filter(verification.is_verified)
register.filter(verification.has_verified_writer)
register.simple_tag(duplicates_of)


@register.filter
def shop_id(contact: Contact) -> str:
    identity = verification.main_identity(contact)
    return identity.external_id if identity and identity.channel == Channel.API else ""


@register.filter
def channels_of(contact: Contact) -> list[Channel]:
    known = {identity.channel for identity in contact.identities.all()}
    return [channel for channel in Channel if channel in known]


@register.filter
def left_here(conversation: Conversation) -> list[str]:
    """What a visitor left in this chat, where the contact has something else."""
    contact = conversation.contact
    left = contact.left_in_chat.get(conversation.thread_id, {})
    return [value for name, value in left.items() if value != getattr(contact, name)]


@register.filter
def typed_in(blanks: dict[str, str], name: str) -> str:
    return blanks.get(name, "")
