"""Where actions meet the outbox. Each runs in the action's transaction, under its lock."""

from inbox.models import Conversation, Message


def message_created(conversation: Conversation, message: Message) -> None:
    pass


def conversation_handed_off(conversation: Conversation) -> None:
    pass


def conversation_resolved(conversation: Conversation) -> None:
    pass


def require_open_window(conversation: Conversation) -> None:
    pass
