"""A write that waits for a person: asking for it, deciding it, and telling the customer."""

import re
from dataclasses import replace

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.models import CallStatus, Tool, ToolCall
from agents.tools import ledger, wording
from agents.tools.arguments import names_no_other_number
from agents.tools.results import Call
from agents.wakeups import ACTION_TASK
from audit.trail import record
from inbox.actions import ai, state
from inbox.actions.changing import changing, require_seen
from inbox.actions.operators import take_over_locked
from inbox.models import Activity, Author, Conversation, Kind, Status
from inbox.models.attachment import words_of_message
from inbox.notices import customer_language
from tenants.errors import Conflict
from tenants.lib.after_commit import enqueue
from tenants.models import Grant


def with_pending_action(
    conversation: Conversation, handoff: ai.Handoff, tool: Tool, call: Call, through: int
) -> ai.Handoff:
    """For the commit of an attempt, so that one which is superseded leaves nothing to approve."""
    row = ledger.new_call(conversation, tool, call.arguments, call.customer)
    conversation.tool_calls.filter(status=CallStatus.AWAITING).delete()  # passed over earlier
    row.tool, row.through = Tool.objects.filter(id=tool.pk).first(), through
    row.status = CallStatus.AWAITING
    row.save()
    return replace(handoff, action={"id": row.pk, "tool": row.name, "arguments": row.arguments})


def approve(grant: Grant, conversation_id: int, action_id: int, seen: int | None = None) -> None:
    """A repeat changes nothing."""
    with changing(grant, conversation_id) as conversation:
        if conversation.tool_calls.filter(id=action_id).exclude(approved_at=None).exists():
            return
        row = _pending(conversation, action_id)
        require_seen(conversation, seen)
        if row.tool is None or not row.tool.is_active:
            raise Conflict("tool_off", _("That tool was turned off or deleted."), "action_id")
        row.approved_at = row.due_at = timezone.now()
        _decide(conversation, row, grant, CallStatus.APPROVED, Activity.ACTION_APPROVED)
        enqueue(ACTION_TASK, row.organization_id, row.pk)


def reject(grant: Grant, conversation_id: int, action_id: int, seen: int | None = None) -> None:
    """The customer is told, and goes on waiting for a person to say why."""
    with changing(grant, conversation_id) as conversation:
        if conversation.tool_calls.filter(id=action_id, status=CallStatus.REJECTED).exists():
            return
        row = _pending(conversation, action_id)
        _decide(conversation, row, grant, CallStatus.REJECTED, Activity.ACTION_REJECTED)
        with translation.override(customer_language(conversation)):
            _notify(conversation, _("We could not approve your request. A person will reply here."))


@transaction.atomic
def tell(row: ToolCall, words: str) -> None:
    """Once. `words` give the shop's answer, and are empty if it failed or gave none."""
    conversation = Conversation.objects.locked().filter(id=row.conversation_id).first()
    untold = ToolCall.objects.filter(id=row.pk).exclude(due_at=None)
    if conversation is None or not untold.update(due_at=None):
        return
    if words:
        is_all_they_asked = row.status == CallStatus.DONE and _was_the_whole_burst(row)
        ai.report(conversation, words, through=row.through)
        if not is_all_they_asked and conversation.status != Status.RESOLVED:
            state.call_the_team(conversation)
    else:
        with translation.override(customer_language(conversation)):
            _notify(conversation, _not_done(row))
        with translation.override(conversation.organization.language):
            summary = wording.summary_of(ledger.as_call(row))
        state.add_message(conversation, Author.SYSTEM, summary, kind=Kind.ALERT, private=True)
        if not conversation.has_successor():
            state.call_the_team(conversation)
    state.save_and_announce(conversation)


def _was_the_whole_burst(row: ToolCall) -> bool:
    """The attempt ended at this call, so a second question or order is still for a person."""
    asked = row.conversation.messages.filter(
        author=Author.CUSTOMER, id__gt=row.after, id__lte=row.through
    )
    texts = list(asked.values_list(words_of_message(), flat=True))
    text = " ".join(texts)
    is_one_sentence = len(texts) == 1 and not re.search(r"[.,!?]\s+\S", text)
    has_a_question = "?" in text and not is_one_sentence
    return not has_a_question and names_no_other_number(text, row.arguments.values())


def _pending(conversation: Conversation, action_id: int) -> ToolCall:
    if (conversation.pending_action or {}).get("id") != action_id:
        message = _("That action no longer waits: it was decided, or the conversation moved on.")
        raise Conflict("stale_action", message, "action_id")
    return conversation.tool_calls.get(id=action_id)


def _decide(
    conversation: Conversation, row: ToolCall, grant: Grant, status: CallStatus, activity: Activity
) -> None:
    take_over_locked(conversation, grant)
    conversation.pending_action = None
    row.status = status
    row.save()
    ledger.note(conversation, row, activity, grant)
    record(f"action.{status.value}", conversation, actor=grant.actor, call_id=row.pk, tool=row.name)


def _not_done(row: ToolCall) -> str:
    if row.status == CallStatus.UNKNOWN:
        return _("We could not confirm that your request went through. A person will check.")
    return _("We could not carry out your request. A person will reply here.")


def _notify(conversation: Conversation, text: str) -> None:
    state.add_message(conversation, Author.SYSTEM, text, kind=Kind.NOTICE)
