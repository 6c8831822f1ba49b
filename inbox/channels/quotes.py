"""The earlier message that a customer's message points at."""

from inbox.actions.quoting import words_of
from inbox.models import Message


def note_quote(message: Message, quoted: Message | None) -> None:
    if words := words_of(quoted):
        message.particulars = (message.particulars or {}) | {"quote": words}
        message.save(update_fields=["particulars"])
