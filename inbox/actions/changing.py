from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from inbox.access import lock_for
from inbox.actions import state
from inbox.models import Conversation
from tenants.errors import Conflict
from tenants.models import Grant


@contextmanager
def changing(grant: Grant, conversation_id: int) -> Iterator[Conversation]:
    """An operator's transaction: locks a conversation in their reach, then saves and announces."""
    try:
        with transaction.atomic():
            conversation = lock_for(grant, conversation_id)
            yield conversation
            state.save_and_announce(conversation)
    except IntegrityError as error:
        if "one_message_per_external_id" in str(error):
            raise external_id_taken() from error
        if "one_unresolved_conversation" in str(error):
            message = _("This customer has a newer conversation. Continue in that one.")
            raise Conflict("newer_conversation", message) from error
        raise


def external_id_taken() -> Conflict:
    message = _("This external_id belongs to a message in another conversation.")
    return Conflict("external_id_taken", message, "external_id")


def require_seen(conversation: Conversation, seen: int | None) -> None:
    """Given the last message on the operator's screen, refuses to put a newer question away."""
    if seen and conversation.asked_through > seen:
        message = _("The customer has just written again. Read it, and then try once more.")
        raise Conflict("customer_wrote", message, "seen")
