"""The other people who get a reply (Cc)."""

from django.db import transaction
from django.utils import timezone

from inbox.actions import state
from inbox.contacts.addresses import MAX_COPIES, is_an_address
from inbox.models import Activity, Conversation


def usable(addresses: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(is_an_address, addresses)))[:MAX_COPIES]


@transaction.atomic
def note_undelivered(message_id: int, addresses: list[str]) -> None:
    """The customer has the reply, so it has not failed, and nobody is called."""
    conversation = Conversation.objects.locked().filter(messages=message_id).first()
    if conversation is None:
        return
    message = conversation.messages.get(id=message_id)
    particulars = message.particulars or {}
    known = particulars.get("cc_failed", [])
    if news := [address for address in addresses if address not in known]:
        message.particulars = particulars | {"cc_failed": [*known, *news]}
        message.changed_at = timezone.now()
        message.save(update_fields=["particulars", "changed_at"])
        state.add_activity(conversation, Activity.COPY_FAILED)
        state.save_and_announce(conversation)
