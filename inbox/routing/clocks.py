"""The clocks of response targets, on a conversation that the caller has locked and will save.

Two can run at once: one for the reply that the customer is owed, and one for the resolution.
Only their starts are facts. Deadlines are worked out again at every change, from the target and
the opening hours as they then are.
"""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.fields import DateTimeField

from audit.trail import SYSTEM, record
from inbox import signals
from inbox.actions import state
from inbox.models import Activity, Conversation
from inbox.models.rules import ResponseTarget, TargetKind
from inbox.outbox import publishing
from inbox.routing.conditions import Facts
from tenants.opening_hours import after_open_time
from tenants.postgres.precompiled import Precompiled


def keep(conversation: Conversation, *, is_over: bool) -> None:
    """`is_over` says that it needs a person no longer."""
    now = timezone.now()
    if conversation.needs_person_since is None and conversation.waits_for_the_team and not is_over:
        conversation.needs_person_since, conversation.sla = now, None
    target = _target_for(conversation, is_over)
    # Before any clock stops, so that a late reply is a miss even if no sweep has seen it.
    for kind, due_at in _deadlines(conversation, target).items():
        if target and due_at <= now and kind not in conversation.sla_told:
            _tell_of_miss(conversation, target, TargetKind(kind), due_at)
    if is_over:
        _stop_all(conversation)
    elif conversation.needs_person_since:
        _follow_replies(conversation, now)
    deadlines = _deadlines(conversation, target)
    untold = [due_at for kind, due_at in deadlines.items() if kind not in conversation.sla_told]
    conversation.sla_due_at = min(deadlines.values(), default=None)
    conversation.sla_check_at = min(untold, default=None)


def _target_for(conversation: Conversation, is_over: bool) -> ResponseTarget | None:
    """The first that applies. Failing that, the one that did, so that none is shaken off."""
    if conversation.needs_person_since is None or not conversation.organization.has_targets:
        return None
    targets = _active_targets(conversation.organization_id)
    present = next((each for each in targets if each.pk == conversation.sla_id), None)
    target = present if is_over else next(filter(Facts(conversation).meet, targets), present)
    if target:
        conversation.sla_id, conversation.sla_applied = target.pk, True
    return target


@Precompiled
def _active_targets(organization_id: int) -> QuerySet[ResponseTarget]:
    return ResponseTarget.objects.filter(organization_id=organization_id, is_active=True)


def _deadlines(conversation: Conversation, target: ResponseTarget | None) -> dict[str, datetime]:
    starts = {
        conversation.reply_owed: conversation.reply_owed_since,
        TargetKind.RESOLUTION.value: conversation.needs_person_since,
    }
    deadlines = {}
    for kind, since in starts.items():
        if target and since and (seconds := target.seconds_for(kind)):
            # A new target does not make late what was waiting before it existed.
            start, length = max(since, target.created_at), timedelta(seconds=seconds)
            deadlines[kind] = (
                after_open_time(conversation.organization, start, length)
                if target.opening_hours_only
                else start + length
            )
    return deadlines


def _follow_replies(conversation: Conversation, now: datetime) -> None:
    replied_at, owed_since = conversation.person_replied_at, conversation.reply_owed_since
    if owed_since and replied_at and replied_at >= owed_since:
        told = [kind for kind in conversation.sla_told if kind != conversation.reply_owed]
        conversation.reply_owed, conversation.reply_owed_since = "", None
        conversation.sla_told = told
    if conversation.reply_owed:
        return
    if replied_at is None:
        conversation.reply_owed, conversation.reply_owed_since = TargetKind.FIRST_RESPONSE, now
    elif conversation.has_unanswered:
        conversation.reply_owed, conversation.reply_owed_since = TargetKind.NEXT_RESPONSE, now


def _stop_all(conversation: Conversation) -> None:
    conversation.needs_person_since = conversation.person_replied_at = None
    conversation.reply_owed, conversation.reply_owed_since = "", None
    conversation.sla_told = []


def _tell_of_miss(
    conversation: Conversation, target: ResponseTarget, kind: TargetKind, due_at: datetime
) -> None:
    conversation.sla_told, conversation.sla_missed = [*conversation.sla_told, kind.value], True
    particulars = {"target": kind.value, "sla": target.name}
    state.add_activity(
        conversation, Activity.TARGET_MISSED, detail=kind.label, particulars=particulars
    )
    miss = {"target": kind.value, "due_at": DateTimeField().to_representation(due_at)}
    sla = {"id": target.pk, "name": target.name}
    whose = {"team_id": conversation.team_id, "assignee_id": conversation.assignee_id}
    publishing.target_missed(conversation, miss | whose | {"sla": sla})
    record("conversation.sla_breached", conversation, actor=SYSTEM, sla_id=target.pk, kind=kind)
    signals.target_missed.send(Conversation, conversation=conversation, kind=kind)
