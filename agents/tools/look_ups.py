"""An operator runs a look-up for the customer of a conversation."""

from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from agents.models import CallStatus, Tool, ToolCall
from agents.tools import calling, ledger, wording
from agents.tools.arguments import checked
from agents.tools.results import Call
from agents.tools.toolbox import tools_of
from audit.trail import record
from inbox.access import conversation_for
from inbox.contacts.verification import vouched_details
from inbox.models import Conversation
from inbox.notices import customer_language
from tenants.errors import Conflict, NotFound
from tenants.models import Grant


def look_ups_for(conversation: Conversation) -> list[Tool]:
    tools = tools_of(conversation.organization_id, conversation.site_id)
    return [tool for tool in tools if not tool.writes]


def look_up(
    grant: Grant, conversation_id: int, name: str, arguments: dict[str, Any]
) -> tuple[ToolCall, str]:
    """Returns the stored call, and what the tool's template makes of it. Sends nothing."""
    conversation = conversation_for(grant, conversation_id)
    tool = next((each for each in look_ups_for(conversation) if each.name == name), None)
    if tool is None:
        raise NotFound(_("There is no look-up called “%(name)s”.") % {"name": name}, "tool")
    try:
        customer = calling.customer_for(tool, vouched_details(conversation))
    except calling.NotCalled as stopped:
        if stopped.result.status == CallStatus.NOT_VERIFIED:
            message = _("This customer is not verified, so the shop cannot be told who they are.")
            raise Conflict("not_verified", message) from None
        message = wording.summary_of(Call(tool.name, {}, stopped.result))
        raise Conflict("tool_failed", message) from None
    row = ledger.new_call(conversation, tool, checked(tool, arguments), customer)
    record("tool.looked_up", conversation, actor=grant.actor, tool=tool.name)
    result = calling.send_now(tool, row.arguments, customer)
    ledger.store_look_up(row, result)
    with translation.override(customer_language(conversation)):
        return row, wording.reply_about(tool, Call(tool.name, row.arguments, result))
