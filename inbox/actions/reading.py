from django.db.models import Max
from django.utils.translation import gettext as _

from inbox.access import conversation_for
from inbox.live.events import announce_to
from inbox.models import Author, ReadMark
from tenants.errors import Conflict
from tenants.models import Member


def mark_read(member: Member, conversation_id: int, through: int) -> None:
    """The mark only moves forward, and never past a message that exists. It is not audited."""
    conversation = conversation_for(member, conversation_id)
    last = conversation.messages.filter(id__lte=through).aggregate(id=Max("id"))["id"] or 0
    mark, is_new = ReadMark.objects.get_or_create(
        organization_id=member.organization_id,
        conversation=conversation,
        member=member,
        defaults={"through": last},
    )
    if is_new or ReadMark.objects.filter(id=mark.pk, through__lt=last).update(through=last):
        announce_to(member, conversation)


def mark_unread(member: Member, conversation_id: int) -> None:
    """Moves the mark back to just before the customer's last message."""
    conversation = conversation_for(member, conversation_id)
    theirs = conversation.messages.filter(author=Author.CUSTOMER, is_history=False)
    last = theirs.aggregate(id=Max("id"))["id"]
    if last is None:
        raise Conflict("nothing_to_read", _("The customer has written nothing new here."))
    marks = ReadMark.objects.filter(conversation=conversation, member=member, through__gte=last)
    if marks.update(through=last - 1):
        announce_to(member, conversation)
