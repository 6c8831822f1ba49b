from inbox.models import Conversation
from tenants.errors import NotFound
from tenants.models import Grant


def conversation_for(grant: Grant, conversation_id: int) -> Conversation:
    visible = Conversation.objects.visible_to(grant).select_related("contact", "site")
    if conversation := visible.filter(id=conversation_id).first():
        return conversation
    raise NotFound


def lock_for(grant: Grant, conversation_id: int) -> Conversation:
    if (
        conversation := Conversation.objects.visible_to(grant)
        .locked()
        .filter(id=conversation_id)
        .first()
    ):
        return conversation
    raise NotFound
