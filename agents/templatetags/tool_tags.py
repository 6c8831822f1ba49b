from typing import Any

from django import template

from agents.models import CallStatus, ToolCall
from agents.tools.look_ups import look_ups_for
from agents.tools.results import summary
from inbox.models import Conversation

register = template.Library()


@register.filter
def has_look_ups(conversation: Conversation) -> bool:
    return bool(look_ups_for(conversation))


@register.filter
def pending_call(conversation: Conversation) -> ToolCall | None:
    calls = conversation.tool_calls.select_related("tool")
    return calls.filter(id=(conversation.pending_action or {})["id"]).first()


@register.filter
def status_label(status: str) -> str:
    return str(CallStatus(status).label)


@register.filter
def given(call: ToolCall) -> list[tuple[str, Any]]:
    """A template's `.items` would be an argument of that name."""
    return list(call.arguments.items())


@register.filter
def call_summary(step: dict[str, Any]) -> str:
    return summary(step["tool"], step["arguments"])
