"""One request to a tool, of either kind."""

import uuid
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from agents.models import CallStatus, Tool
from agents.tools import over_http
from agents.tools.arguments import CLIMBS, details_needed, with_customer
from agents.tools.headers import filled_headers, secrets_of
from agents.tools.results import Result, cleaned, data_in, is_empty
from agents.tools.slots import Busy, slot_for
from tenants.lib.secrets import Unreadable
from tenants.models import ServiceKind
from tenants.outages.breaker import Breaker

LONGEST_CALL_SECONDS = 15


class NotCalled(Exception):
    def __init__(self, result: Result) -> None:
        self.result = result


def customer_for(tool: Tool, known: dict[str, str]) -> dict[str, str]:
    """Of what is known for sure of the customer, the details that this tool is given."""
    try:
        needed = sorted(details_needed(tool))
    except Unreadable:
        problem = _("its headers were saved under another secret key, and must be entered again")
        raise NotCalled(Result(CallStatus.FAILED, problem=problem)) from None
    if needed and not known:
        raise NotCalled(Result(CallStatus.NOT_VERIFIED))
    for detail in needed:
        if CLIMBS.search(value := known.get(detail, "")) or not value.strip("."):
            problem = _("the contact has no verified “%(detail)s”") % {"detail": detail}
            raise NotCalled(Result(CallStatus.FAILED, problem=problem))
    return {detail: known[detail] for detail in needed}


def send(
    tool: Tool,
    arguments: dict[str, Any],
    customer: dict[str, str],
    key: uuid.UUID,
    seconds: float = LONGEST_CALL_SECONDS,
) -> Result:
    """The caller has checked the arguments, and holds a slot."""
    arguments = with_customer(tool, arguments, customer)
    headers = filled_headers(tool, customer) | {"Idempotency-Key": str(key)}
    if tool.server_id:
        from agents.tools import over_mcp  # the SDK loads only if it is used

        result = over_mcp.send(tool, arguments, headers, seconds)
    else:
        result = over_http.send(tool, arguments, customer, headers, seconds)
    if not result.is_outage:
        breaker_of(tool).note_success()
    text = cleaned(result.text, secrets_of(tool))
    if result.status == CallStatus.DONE and not tool.writes and is_empty(data_in(text)):
        return Result(CallStatus.NOT_FOUND)
    return replace(result, text=text)


def send_now(tool: Tool, arguments: dict[str, Any], customer: dict[str, str]) -> Result:
    """For a person who pressed a button, and waits for the result."""
    try:
        with slot_for(tool):
            return send(tool, arguments, customer, uuid.uuid4())
    except Busy:
        return too_busy()


def breaker_of(tool: Tool) -> Breaker:
    return Breaker.of(ServiceKind.TOOL, tool)


def refuse_if_paused(tool: Tool) -> None:
    """For calls in a conversation. A person who presses a button is willing to wait."""
    if not breaker_of(tool).allows_a_request():
        problem = _("it keeps failing, so it was not called")
        raise NotCalled(Result(CallStatus.FAILED, problem=problem))


def too_busy() -> Result:
    return Result(CallStatus.FAILED, problem=_("the shop is slow with the calls it already has"))
