"""A visitor can type anybody's address, and make the AI answer at will."""

from collections.abc import Sequence

from inbox.contacts.chat_threads import addresses_in
from inbox.models import Author, Conversation, Message
from tenants.lib.mail import mailbox_of
from tenants.lib.rates import Rate, TooManyRequests

# A mailbox's are for the whole installation, however many visitors and organizations name it.
MAILBOX = Rate("mail.visitors.mailbox", "30/day")
ORGANIZATION = Rate("mail.visitors.organization", "1000/hour")
MAILBOX_FROM_AI = Rate("mail.visitors.mailbox.ai", "3/day")
ORGANIZATION_FROM_AI = Rate("mail.visitors.organization.ai", "200/day")


def take_allowance(conversation: Conversation, replies: Sequence[Message]) -> bool:
    mailbox = mailbox_of(addresses_in(conversation.contact, conversation.thread_id)["email"])
    try:
        # These come first, so that what the AI is refused costs the team's replies nothing.
        if all(is_by_ai_alone(reply) for reply in replies):
            MAILBOX_FROM_AI.spend(mailbox)
            ORGANIZATION_FROM_AI.spend(conversation.organization_id)
        MAILBOX.spend(mailbox)
        ORGANIZATION.spend(conversation.organization_id)
    except TooManyRequests:
        return False
    return True


def is_by_ai_alone(reply: Message) -> bool:
    return reply.author == Author.AI and reply.member_id is None
