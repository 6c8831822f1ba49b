"""Open inboxes are told which conversation changed, and ask for the rest with their own rights."""

from typing import Any

from inbox.models import Channel, Conversation
from tenants.accounts.sockets import group_of_user
from tenants.lib.after_commit import broadcast, broadcast_together
from tenants.models import Member


def group_of(organization_id: int) -> str:
    return f"inbox.{organization_id}"


def group_of_visitor(contact_id: int) -> str:
    return f"visitor.{contact_id}"


def announce(conversation: Conversation) -> None:
    broadcast_together(group_of(conversation.organization_id), _changed(conversation))
    if conversation.channel == Channel.CHAT:
        broadcast(group_of_visitor(conversation.contact_id), {"type": "changed"})


def announce_to(member: Member, conversation: Conversation) -> None:
    broadcast(group_of_user(member.user_id), _changed(conversation))


def _changed(conversation: Conversation) -> dict[str, Any]:
    return {
        "type": "changed",
        "organization_id": conversation.organization_id,
        "conversation_id": conversation.pk,
        "site_id": conversation.site_id,
        "team_id": conversation.team_id,
        # So that it leaves the lists of those who could see it until now.
        "former_team_id": conversation.news.former_team_id,
    }
