"""The agent's part in removing a message: all that it made from those words goes with them."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.models import Case, Question, Run, ToolCall
from agents.retention import erase_trials
from agents.tools.results import summary
from audit.models import AIInteraction
from inbox.models import Conversation, Kind, Message
from inbox.privacy.copies import repeats
from tenants.errors import Conflict


def forget_words(
    conversation: Conversation, message: Message, words: Sequence[str], **kwargs: Any
) -> None:
    """A model may have put them in its own words, so no later step is searched for them."""
    _forget_calls(conversation, message, words)
    theirs = Run.objects.filter(Q(conversation=conversation) | Q(made_from=conversation))
    since = theirs.filter(Q(started_at__gte=message.created_at) | Q(id=message.run_id or 0))
    since.update(steps=[], error="", was_cleared=True)
    _forget_searches(conversation.pk, message.created_at)
    erase_trials([conversation])
    for case in Case.objects.filter(conversation=conversation):
        if repeats("\n".join([case.name, case.transcript, case.rejects_text, case.verdict]), words):
            case.delete()
    # Each is worded again from the messages that are left.
    asked = Question.objects.filter(conversation=conversation, through__gte=message.pk)
    asked.exclude(text="").update(text="", vector=None, gap=None, work_due_at=timezone.now())


def forget_again(run: Run) -> None:
    """For an attempt that was under way at the removal, and has since written what it had read."""
    cleared = Run.objects.filter(id=run.pk, was_cleared=True)
    if run.conversation_id and cleared.update(steps=[], error=""):
        _forget_searches(run.conversation_id, run.started_at)


def _forget_searches(conversation_id: int, since: datetime) -> None:
    """Their timings stay."""
    AIInteraction.objects.filter(conversation=conversation_id, created_at__gte=since).update(
        query=""
    )


def _forget_calls(conversation: Conversation, message: Message, words: Sequence[str]) -> None:
    written = _letters(" ".join(words))
    for call in conversation.tool_calls.filter(created_at__gte=message.created_at):
        if any(value and value in written for value in map(_letters, call.arguments.values())):
            _forget_call(conversation, call)


def _forget_call(conversation: Conversation, call: ToolCall) -> None:
    is_offered = (conversation.pending_action or {}).get("id") == call.pk
    if is_offered or call.due_at:
        why = _("An action that uses this message is not over. Approve or reject it first.")
        raise Conflict("action_pending", why)
    told = summary(call.name, call.arguments)
    lines = conversation.messages.filter(kind=Kind.ACTIVITY, particulars__tool=told)
    lines.update(particulars={"tool": call.name}, changed_at=timezone.now())
    call.arguments, call.result = {}, ""
    call.save(update_fields=["arguments", "result"])


def _letters(value: Any) -> str:
    return re.sub(r"[\W_]", "", str(value)).casefold()
