from django.db.models import Max

from inbox.access import conversation_for
from inbox.live.events import announce_to
from inbox.models import ReadMark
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
