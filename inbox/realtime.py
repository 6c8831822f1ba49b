"""Open inboxes are told which conversation changed, and fetch the rest with their own rights."""

from inbox.models import Channel, Conversation
from tenants.hints import broadcast


def group_of(organization_id: int) -> str:
    return f"inbox.{organization_id}"


def group_of_visitor(contact_id: int) -> str:
    return f"visitor.{contact_id}"


def announce(conversation: Conversation) -> None:
    broadcast(
        group_of(conversation.organization_id),
        {"type": "changed", "conversation_id": conversation.pk, "site_id": conversation.site_id},
    )
    if conversation.channel == Channel.CHAT:
        broadcast(group_of_visitor(conversation.contact_id), {"type": "changed"})
