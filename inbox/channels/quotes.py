"""The earlier message that a customer's message points at."""

from inbox.models import Message

QUOTE_LENGTH = 300


def note_quote(message: Message, quoted: Message | None) -> None:
    if words := words_of(quoted):
        message.particulars = (message.particulars or {}) | {"quote": words}
        message.save(update_fields=["particulars"])


def words_of(quoted: Message | None) -> str:
    words = quoted and (quoted.words or ", ".join(file.name for file in quoted.attachments.all()))
    return " ".join((words or "").split())[:QUOTE_LENGTH]
