"""Runs a write that a person approved, at most once, and has the customer told."""

from contextlib import suppress
from dataclasses import replace

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.models import CallStatus, ToolCall
from agents.replies.history import chat_of
from agents.replies.trial import try_agent
from agents.tools import approvals, calling, ledger, wording
from agents.tools.arguments import checked
from agents.tools.results import NEED_A_PERSON, Call, Result
from agents.tools.slots import Busy, slot_for
from agents.tools.toolbox import Toolbox
from agents.work import Answer, Work
from inbox.models import Conversation
from inbox.notices import customer_language
from retrieval.search import Audience
from tenants.errors import Refused, Unavailable
from tenants.models import AgentMode
from tenants.postgres.pool import outlasting_a_restart


def carry_out(call_id: int) -> None:
    """Takes a due call on from wherever it was left. Safe to run twice, or at the same time."""
    due = ToolCall.objects.filter(id=call_id, due_at__lte=timezone.now())
    row = due.select_related("tool", "organization").first()
    if row is None:
        return
    if row.status == CallStatus.APPROVED:
        # While the shop is busy it stays approved, and the sweep comes back for it.
        with suppress(Busy), translation.override(row.organization.language):
            _run(row)
    elif row.status != CallStatus.RUNNING:
        _tell(row, ledger.as_call(row), may_ask_the_model=False)
    elif ledger.give_up(row) and row.approved_at:
        approvals.tell(row, "")


def _run(row: ToolCall) -> None:
    if row.tool is None or not row.tool.is_active:
        result = Result(CallStatus.FAILED, problem=_("the tool was turned off or deleted"))
        if not _claim(row):
            return
    else:
        with slot_for(row.tool):
            if not _claim(row):
                return
            result = _send(row)
    if outlasting_a_restart(lambda: ledger.end(row, result)):
        _tell(row, replace(ledger.as_call(row), result=result), may_ask_the_model=True)


@transaction.atomic
def _claim(row: ToolCall) -> bool:
    Conversation.objects.locked().filter(id=row.conversation_id).first()
    if is_ours := ToolCall.objects.filter(id=row.pk, status=CallStatus.APPROVED).exists():
        ledger.start(row)
    return is_ours


def _send(row: ToolCall) -> Result:
    """Checked again, since an admin may have changed the tool while the call waited."""
    assert row.tool
    try:
        customer = calling.customer_for(row.tool, row.customer)
        arguments = checked(row.tool, row.arguments)
    except (calling.NotCalled, Refused):
        return Result(CallStatus.FAILED, problem=_("the tool has changed since this was asked for"))
    return calling.send(row.tool, arguments, customer, row.idempotency_key)


def _tell(row: ToolCall, call: Call, *, may_ask_the_model: bool) -> None:
    conversation = Conversation.objects.filter(id=row.conversation_id).first()
    words = ""
    if conversation and row.status not in NEED_A_PERSON:
        with translation.override(customer_language(conversation)):
            words = wording.reply_about(row.tool, call)
        if may_ask_the_model and not (row.tool and row.tool.reply_template):
            words = _in_the_models_words(conversation, row, call) or words
    approvals.tell(row, words)


def _in_the_models_words(conversation: Conversation, row: ToolCall, call: Call) -> str:
    organization = conversation.organization
    chat = chat_of(conversation, row.through)
    may_speak = organization.agent_mode == AgentMode.AUTO and organization.model_profile.writes_text
    if not (may_speak and chat.pending):
        return ""
    audience = Audience.of_agent(organization, conversation.site_id)
    work = Work(chat, audience, conversation_id=conversation.pk, toolbox=Toolbox(earlier=[call]))
    try:
        decision, _run = try_agent(work)
    except Unavailable:
        return ""
    return decision.text if isinstance(decision, Answer) else ""
