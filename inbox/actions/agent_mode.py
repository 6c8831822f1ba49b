from collections.abc import Collection
from typing import Any

from django.db.models import Q

from audit.trail import Actor, record
from inbox.actions import state
from inbox.models import Activity, Conversation, Owner
from tenants.models import AgentMode, Organization

# A run that started under the old value must not post.
SETTINGS_THAT_STOP_RUNS = {"agent_mode", "agent_classifications"}


def follow_settings(
    organization: Organization, changed: Collection[str], actor: Actor, **kwargs: Any
) -> None:
    """Starts every waiting reply afresh under the new mode, or sends it to people."""
    if not SETTINGS_THAT_STOP_RUNS.intersection(changed):
        return
    waiting = Conversation.objects.locked().filter(
        Q(reply_due_at__isnull=False) | Q(has_draft=True),
        Q(owner=Owner.AI) | Q(attended_through__isnull=False),
        organization=organization,
    )
    for conversation in waiting.order_by("id"):
        if conversation.is_attended:  # people have it already, and it keeps its place
            state.release_lease(conversation)
            state.schedule_reply(conversation)
            state.save_and_announce(conversation)
        elif organization.agent_mode == AgentMode.OFF:
            send_to_people(conversation, actor=actor)
        else:
            state.stop_ai(conversation)
            state.schedule_reply(conversation)
            state.save_and_announce(conversation)


def send_to_people(conversation: Conversation, *, actor: Actor) -> None:
    state.give_to_people(conversation)
    state.add_activity(conversation, Activity.AI_OFF)
    record("conversation.sent_to_people", conversation, actor=actor)
    state.save_and_announce(conversation)
