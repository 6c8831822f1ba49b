"""What a visitor does: write, read, leave a way to be reached, and rate."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, apply_changes, record
from inbox.actions import state
from inbox.actions.intake import Incoming, Sender, receive_message, repeated
from inbox.attachments import Upload, check_message
from inbox.chat.allowances import count_message
from inbox.chat.status import is_rated, latest_first, looks_resolved
from inbox.chat.visitors import Visitor
from inbox.models import Activity, Author, Channel, Contact, Message, UnseenReply
from tenants.errors import Conflict, NotFound


def send(
    visitor: Visitor, client_id: str, text: str, files: Sequence[Upload]
) -> tuple[Message, bool]:
    """Returns the message and whether it is new. A repeat spends none of their allowance."""
    organization, external_id = visitor.site.organization, visitor.namespace + client_id
    if first := repeated(organization.pk, Author.CUSTOMER, external_id):
        return first, False
    check_message(text, files)
    count_message(visitor, files)
    sender = Sender(Channel.CHAT.value, visitor.digest)
    incoming = Incoming(sender, text, external_id, files=tuple(files))
    return receive_message(organization, visitor.site, incoming, actor=SYSTEM, expect_new=True)


@transaction.atomic
def see(visitor: Visitor, through: int) -> None:
    """The replies up to that message need no e-mail. Like an operator's reading, not audited."""
    seen = UnseenReply.objects.filter(message_id__lte=through)
    theirs = visitor.conversations().filter(id__in=seen.values("conversation")).order_by("id")
    seen.filter(conversation__in=list(theirs.select_for_update(no_key=True))).delete()


@transaction.atomic
def leave_contact(visitor: Visitor, details: dict[str, str]) -> None:
    """Also corrects them. Nobody has proved they are theirs, so they lead to no other contact."""
    contact = _lock_contact(visitor)
    conversation = latest_first(visitor).select_for_update(no_key=True).first()
    if conversation is None:
        raise NotFound
    changed = apply_changes(contact, details)
    if not changed:  # a repeat
        return
    contact.save(update_fields=list(changed))
    if "email" in changed:  # only a first attempt is counted against an address's limits
        UnseenReply.objects.filter(conversation__contact=contact).update(attempts=0)
    state.add_activity(conversation, Activity.LEFT_CONTACT)
    record("contact.details_left", contact, actor=SYSTEM, fields=sorted(changed))
    state.save_and_announce(conversation)


@transaction.atomic
def rate(visitor: Visitor, conversation_id: int, rating: int, comment: str) -> None:
    contact = _lock_contact(visitor)
    conversation = (
        visitor.conversations().select_for_update(no_key=True).filter(id=conversation_id).first()
    )
    if conversation is None:
        raise NotFound
    if not looks_resolved(conversation, contact):
        raise Conflict("not_resolved", _("You can rate this conversation once it is resolved."))
    if is_rated(conversation):  # a repeat
        return
    conversation.rating, conversation.rating_comment = rating, comment
    conversation.rated_at = timezone.now()
    state.add_activity(conversation, Activity.RATED, particulars={"rating": rating})
    record("conversation.rated", conversation, actor=SYSTEM, rating=rating)
    state.save_and_announce(conversation)


def _lock_contact(visitor: Visitor) -> Contact:
    """Before the conversation, which is the order that intake takes them in."""
    if visitor.contact:
        for contact in Contact.objects.select_for_update(no_key=True).filter(id=visitor.contact.pk):
            return contact
    raise NotFound
