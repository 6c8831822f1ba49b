"""What admins do to tools."""

from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.utils.translation import gettext as _

from agents.models import Tool
from agents.models.tool import Endpoint
from agents.tools import calling
from agents.tools.arguments import checked
from agents.tools.definitions import check_tool
from agents.tools.headers import encrypted
from agents.tools.results import Call
from agents.tools.stand_ins import stand_in_for
from audit.trail import apply_changes, record
from tenants.errors import Conflict, NotFound, Refused
from tenants.models import Grant
from tenants.postgres.locks import lock

MAX_TOOLS = 40
# The rest of an MCP tool is its server's to say.
OPEN_ON_A_SERVERS_TOOL = {
    *("parameters", "approval", "read_only"),
    *("examples", "reply_template", "other_reply_template"),
}


def tool_for(grant: Grant, tool_id: int) -> Tool:
    if tool := Tool.objects.visible_to(grant).filter(id=tool_id).first():
        return tool
    raise NotFound


def lock_tools(grant: Grant) -> None:
    lock(f"tools:{grant.organization_id}")


def prepare(grant: Grant, tool: Tool, values: dict[str, Any]) -> list[str]:
    """Sets the values on the tool without saving it, or refuses. Returns the names that changed."""
    changed = set_endpoint(grant, tool, values)
    if tool.server_id:
        _check_only_its_wording_changed(tool, changed)
    check_tool(tool)
    check_room_for(tool)
    return changed


@transaction.atomic
def save(grant: Grant, tool_id: int | None, values: dict[str, Any]) -> Tool:
    lock_tools(grant)
    tool = tool_for(grant, tool_id) if tool_id else Tool(organization_id=grant.organization_id)
    if changed := prepare(grant, tool, values):
        tool.save()
        calling.breaker_of(tool).forget()
        record_saving("tool", tool, grant, changed, is_new=not tool_id)
    return tool


@transaction.atomic
def remove(grant: Grant, tool_id: int) -> None:
    lock_tools(grant)
    tool = tool_for(grant, tool_id)
    record("tool.deleted", tool, actor=grant.actor, name=tool.name)
    calling.breaker_of(tool).forget()
    tool.delete()


def try_out(
    grant: Grant, tool: Tool, arguments: dict[str, Any], customer: str, *, makes_writes: bool
) -> Call:
    """The tool need not be saved."""
    if tool.writes and not makes_writes:
        message = _("This tool changes something. To really run it, say so.")
        raise Refused("would_write", message, "makes_writes")
    try:
        details = calling.customer_for(tool, stand_in_for(grant, customer))
    except calling.NotCalled as stopped:
        return Call(tool.name, {}, stopped.result)
    arguments = checked(tool, arguments)
    record("tool.tried", tool if tool.pk else grant.organization, actor=grant.actor, name=tool.name)
    return Call(tool.name, arguments, calling.send_now(tool, arguments, details), details)


def set_endpoint(grant: Grant, endpoint: Endpoint, values: dict[str, Any]) -> list[str]:
    values, former_url = dict(values), endpoint.url
    if "headers" in values:
        values["encrypted_headers"] = encrypted(values.pop("headers"))
    changed = list(apply_changes(endpoint, values))
    if grant.site_ids is not None and endpoint.site_id not in grant.site_ids:
        raise Refused("site_needed", _("Choose one of your sites."), "site")
    # Or whoever may edit it could have the secret sent to a server of their own.
    keeps_secrets = endpoint.encrypted_headers and "encrypted_headers" not in values
    if keeps_secrets and _origin(endpoint.url) != _origin(former_url):
        message = _("The address is on another server now, so enter the headers again.")
        raise Refused("headers_needed", message, "headers")
    return [name.removeprefix("encrypted_") for name in changed]


def check_room_for(tool: Tool) -> None:
    others = Tool.objects.filter(organization_id=tool.organization_id).exclude(id=tool.pk)
    if others.filter(name=tool.name).exists():
        message = _("There is already a tool called “%(name)s”.") % {"name": tool.name}
        raise Conflict("name_taken", message, "name")
    if others.count() >= MAX_TOOLS:
        message = _("An organization may have %(limit)d tools.") % {"limit": MAX_TOOLS}
        raise Conflict("too_many_tools", message)


def record_saving(
    kind: str, endpoint: Endpoint, grant: Grant, changed: list[str], *, is_new: bool
) -> None:
    # A URL's path and query often hold a secret.
    about = {"name": endpoint.name, "host": urlsplit(endpoint.url).hostname}
    action = f"{kind}.created" if is_new else f"{kind}.changed"
    record(action, endpoint, actor=grant.actor, **about, **({} if is_new else {"fields": changed}))


def _check_only_its_wording_changed(tool: Tool, changed: list[str]) -> None:
    for field in sorted(set(changed) - OPEN_ON_A_SERVERS_TOOL):
        raise Refused("invalid", _("This is set by the tool’s MCP server."), field)
    offered = (tool.schema or {}).get("properties", {})
    if any(each["name"] not in offered for each in tool.parameters):
        raise Refused("invalid", _("This is set by the tool’s MCP server."), "parameters")


def _origin(url: str) -> list[str]:
    return url.lower().split("/")[:3]
