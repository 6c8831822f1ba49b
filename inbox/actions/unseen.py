"""Notes the replies that a chat visitor is to get by e-mail, unless they see them first."""

from datetime import timedelta

from django.utils import timezone

from inbox.models import Author, Channel, Contact, Conversation, Message, UnseenReply
from tenants.lib import mail

# An open chat that has missed its live event looks again within 30 s.
TIME_TO_SEE = timedelta(seconds=40)


def gets_replies_by_mail(contact: Contact) -> bool:
    return mail.is_on() and bool(contact.email)


def note_reply(conversation: Conversation, message: Message) -> None:
    is_a_reply = message.author in (Author.AI, Author.OPERATOR) and not message.private
    is_in_chat = conversation.channel == Channel.CHAT
    if mail.is_on() and is_a_reply and is_in_chat and gets_replies_by_mail(conversation.contact):
        UnseenReply.objects.create(
            organization_id=conversation.organization_id,
            conversation=conversation,
            message=message,
            due_at=timezone.now() + TIME_TO_SEE,
        )
