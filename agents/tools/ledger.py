"""The record of a conversation's calls, which is what keeps a write from being made twice."""

import json
import uuid
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.models import CallStatus, Tool, ToolCall
from agents.tools.calling import LONGEST_CALL_SECONDS
from agents.tools.results import Call, Result, bounded
from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.models import Activity, Conversation
from tenants.models import Grant

# After this, whoever was running a call is taken for dead.
LEASE = timedelta(seconds=LONGEST_CALL_SECONDS + 15)
ENDINGS = {
    CallStatus.DONE: Activity.ACTION_DONE,
    CallStatus.UNKNOWN: Activity.ACTION_UNKNOWN,
}


def new_call(
    conversation: Conversation, tool: Tool, arguments: dict[str, Any], customer: dict[str, str]
) -> ToolCall:
    """Unsaved. Its key is the same in every attempt at the same unanswered messages."""
    after = conversation.answered_through
    same = [conversation.pk, str(conversation.created_at), after, tool.pk, arguments, customer]
    return ToolCall(
        organization_id=conversation.organization_id,
        conversation=conversation,
        tool=tool,
        name=tool.name,
        arguments=arguments,
        customer=customer,
        is_write=tool.writes,
        idempotency_key=uuid.uuid5(uuid.NAMESPACE_OID, json.dumps(same, sort_keys=True)),
        after=after,
        through=conversation.asked_through,
    )


def writes_for_burst(conversation: Conversation) -> list[ToolCall]:
    """Those that earlier attempts at the same unanswered messages made, or had decided."""
    theirs = conversation.tool_calls.filter(is_write=True, after=conversation.answered_through)
    return list(theirs.exclude(status=CallStatus.AWAITING).order_by("id"))


def as_call(row: ToolCall) -> Call:
    result = Result(CallStatus(row.status), row.result, row.problem)
    if row.status in (CallStatus.APPROVED, CallStatus.RUNNING):
        result = Result(CallStatus.UNKNOWN, problem=_("it had been started, and has not ended"))
    return Call(row.name, row.arguments, result, row.customer)


def note(conversation: Conversation, row: ToolCall, activity: Activity, by: Grant | None) -> None:
    state.add_activity(conversation, activity, by, particulars={"tool": as_call(row).summary})


def store_look_up(row: ToolCall, result: Result) -> None:
    row.status, row.result, row.problem = result.status, bounded(result.text), result.problem
    with transaction.atomic():
        # Unless it was erased while the shop was answering.
        if Conversation.objects.locked().filter(id=row.conversation_id).first():
            row.save()


def start(row: ToolCall) -> None:
    """The caller holds the conversation's lock, and commits before the request leaves."""
    row.status, row.due_at = CallStatus.RUNNING, timezone.now() + LEASE
    row.save()


@transaction.atomic
def end(row: ToolCall, result: Result) -> bool:
    """False if it was erased or given up meanwhile."""
    conversation = Conversation.objects.locked().filter(id=row.conversation_id).first()
    running = ToolCall.objects.filter(id=row.pk, status=CallStatus.RUNNING)
    if conversation is None or not running.exists():
        return False
    row.status, row.result, row.problem = result.status, bounded(result.text), result.problem
    # The customer of an approved call is still to be told. An attempt tells its own.
    row.due_at = timezone.now() + LEASE if row.approved_at else None
    row.save(update_fields=["status", "result", "problem", "due_at"])
    note(conversation, row, ENDINGS.get(result.status, Activity.ACTION_FAILED), None)
    record("action.ended", conversation, actor=SYSTEM, call_id=row.pk, status=row.status)
    state.save_and_announce(conversation)
    return True


def give_up(row: ToolCall) -> bool:
    with translation.override(row.organization.language):
        problem = _("the worker stopped before the shop’s answer came")
    return end(row, Result(CallStatus.UNKNOWN, problem=problem))
