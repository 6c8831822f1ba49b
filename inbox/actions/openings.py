"""A message with which the team wrote first. Its answer is for the team, and not for the AI."""

from inbox.models import Author, Conversation, Message, Owner

MARK = "is_opening"


def mark_as_opening(message: Message) -> None:
    message.particulars = (message.particulars or {}) | {MARK: True}
    message.save(update_fields=["particulars"])


def awaits_answer_to_opening(conversation: Conversation) -> bool:
    """Then resolving it only tidied the queue. Handing it to the AI is a choice, and holds."""
    since_asked = conversation.messages.filter(
        id__gt=conversation.asked_through, author=Author.OPERATOR, particulars__has_key=MARK
    )
    return conversation.owner == Owner.HUMAN and since_asked.exists()
