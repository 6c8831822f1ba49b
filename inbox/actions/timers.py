"""What time alone does to a conversation. Each step checks again under the lock."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from audit.trail import SYSTEM, record
from inbox.actions import ratings, state
from inbox.models import Activity, Conversation, Owner
from inbox.models.conversation import IS_OPEN, WITH_THE_TEAM
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant


def end_snoozes() -> None:
    _each("ended_snoozes", _end_snooze)


def resolve_silent() -> None:
    _each("silent_conversations", _resolve_if_silent)


def _each(due: str, step: Callable[[int], None]) -> None:
    for organization_id, conversation_id in across_tenants(due, timezone.now()):
        with tenant(organization_id), transaction.atomic():
            step(conversation_id)


def _end_snooze(conversation_id: int) -> None:
    due = Conversation.objects.locked().filter(
        id=conversation_id, snoozed_until__lte=timezone.now()
    )
    for conversation in due:
        if conversation.owner == Owner.HUMAN:
            state.call_the_team(conversation)
        else:
            state.set_open(conversation)
        state.add_activity(conversation, Activity.SNOOZE_ENDED)
        record("conversation.snooze_ended", conversation, actor=SYSTEM)
        state.save_and_announce(conversation)


def _resolve_if_silent(conversation_id: int) -> None:
    with_the_ai = Conversation.objects.locked().filter(IS_OPEN & ~WITH_THE_TEAM, id=conversation_id)
    for conversation in with_the_ai:
        silence = timedelta(hours=conversation.organization.inbox_auto_resolve_hours)
        # From the last change, so that reopening or handing back starts the wait afresh.
        if conversation.has_unanswered or conversation.updated_at > timezone.now() - silence:
            return
        state.set_resolved(conversation)
        state.add_activity(conversation, Activity.AUTO_RESOLVED)
        record("conversation.resolved", conversation, actor=SYSTEM)
        ratings.ask(conversation)
        state.save_and_announce(conversation)
