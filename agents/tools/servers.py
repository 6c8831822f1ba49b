"""What admins do to MCP servers. Each tool that they allow is kept as a `Tool`."""

import re
from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from jsonschema import Draft202012Validator, SchemaError

from agents.models import Method, Tool, ToolServer
from agents.tools import actions, calling
from agents.tools.arguments import NUMBERS, is_a_fit_pattern
from agents.tools.definitions import MAX_TEXT_LENGTH, check_tool
from agents.tools.headers import filled_headers
from agents.tools.results import with_texts_changed
from audit.trail import record
from inbox.outbox.target_urls import check_url
from tenants.errors import Conflict, NotFound, Refused
from tenants.lib.secrets import Unreadable
from tenants.lib.text import storable
from tenants.models import Grant

MAX_SERVERS = 10
LISTING_SECONDS = 10
SHARED_WITH_ITS_TOOLS = ("url", "encrypted_headers", "site_id", "is_active")


def server_for(grant: Grant, server_id: int) -> ToolServer:
    if server := ToolServer.objects.visible_to(grant).filter(id=server_id).first():
        return server
    raise NotFound


def examine(grant: Grant, server_id: int | None, values: dict[str, Any]) -> list[dict[str, Any]]:
    """What the server offers with these values. One that is turned off is not asked."""
    server = _server(grant, server_id)
    actions.set_endpoint(grant, server, values)
    check_url(server.url)
    if "{" in server.url:
        raise Refused("invalid", _("Put the contact’s details in a header instead."), "url")
    return _offered_by(server) if server.is_active else server.offered


def save(grant: Grant, server_id: int | None, values: dict[str, Any]) -> ToolServer:
    """`values` has `offered` if the caller has just examined the server."""
    values = dict(values)
    allowed, approval = values.pop("tools", None), values.pop("approval", None)
    if "offered" not in values:
        values["offered"] = examine(grant, server_id, values)
    with transaction.atomic():
        actions.lock_tools(grant)
        server = _server(grant, server_id)  # as it is now, after the wait
        changed = actions.set_endpoint(grant, server, values)
        server.save()
        before = allowed_on(server), approval_on(server)
        _forget_failures(server)
        _allow(server, allowed, approval)
        changed += ["tools"] if before != (allowed_on(server), approval_on(server)) else []
        if changed:
            actions.record_saving("tool_server", server, grant, changed, is_new=not server_id)
    return server


@transaction.atomic
def remove(grant: Grant, server_id: int) -> None:
    actions.lock_tools(grant)
    server = server_for(grant, server_id)
    record("tool_server.deleted", server, actor=grant.actor, name=server.name)
    _forget_failures(server)
    server.delete()


def allowed_on(server: ToolServer) -> list[str]:
    return [tool.remote_name for tool in server.tools.order_by("id")]


def approval_on(server: ToolServer) -> list[str]:
    return [tool.remote_name for tool in server.tools.filter(approval=True).order_by("id")]


def _forget_failures(server: ToolServer) -> None:
    for tool in server.tools.all():
        calling.breaker_of(tool).forget()


def _server(grant: Grant, server_id: int | None) -> ToolServer:
    if server_id:
        return server_for(grant, server_id)
    if ToolServer.objects.filter(organization_id=grant.organization_id).count() >= MAX_SERVERS:
        message = _("An organization may have %(limit)d MCP servers.") % {"limit": MAX_SERVERS}
        raise Conflict("too_many_servers", message)
    return ToolServer(organization_id=grant.organization_id)


def _offered_by(server: ToolServer) -> list[dict[str, Any]]:
    from agents.tools.over_mcp import offered_by  # the SDK loads only if it is used

    try:
        headers = filled_headers(server, {})
    except Unreadable:
        raise Refused("headers_needed", _("Enter the headers again."), "headers") from None
    return list(with_texts_changed(offered_by(server.url, headers, LISTING_SECONDS), storable))


def _allow(
    server: ToolServer, allowed: Collection[str] | None, approval: Collection[str] | None
) -> None:
    """None leaves that list as it is, but for the tools that the server no longer has."""
    offered = {each["name"]: each for each in server.offered}
    present = {tool.remote_name: tool for tool in server.tools.all()}
    allowed = [name for name in present if name in offered] if allowed is None else allowed
    for name in allowed:
        if name not in offered:
            message = _("The server has no tool called “%(name)s”.") % {"name": name}
            raise Refused("invalid", message, "tools")
    for name in approval or ():
        if name not in allowed:
            message = _("“%(name)s” needs approval, but is not allowed.") % {"name": name}
            raise Refused("invalid", message, "approval")
    server.tools.exclude(remote_name__in=allowed).delete()
    for name in dict.fromkeys(allowed):
        tool = present.get(name) or Tool(read_only=offered[name]["read_only"])
        tool.approval = tool.approval if approval is None else name in approval
        try:
            _describe(tool, server, offered[name])
        except Refused as refusal:
            raise Refused(refusal.code, f"{name}: {refusal.message}", "tools") from None
        tool.save()


def _describe(tool: Tool, server: ToolServer, offer: dict[str, Any]) -> None:
    try:
        Draft202012Validator.check_schema(offer["schema"], format_checker=None)
    except (SchemaError, RecursionError):
        raise Refused("invalid", _("Its schema is not valid JSON Schema.")) from None
    tool.organization_id, tool.server, tool.method = server.organization_id, server, Method.POST
    for field in SHARED_WITH_ITS_TOOLS:
        setattr(tool, field, getattr(server, field))
    tool.remote_name, tool.schema = offer["name"][:128], offer["schema"]
    tool.name = re.sub(r"[^A-Za-z0-9_-]", "_", offer["name"])[:64]
    tool.description = offer["description"][:MAX_TEXT_LENGTH]
    edited = {each["name"]: each for each in tool.parameters}
    properties = offer["schema"].get("properties", {})
    tool.parameters = [
        edited.get(name) or _parameter(name, properties[name])
        for name in offer["schema"].get("required", [])
        if isinstance(properties.get(name), dict)
    ]
    check_tool(tool)
    actions.check_room_for(tool)


def _parameter(name: str, declared: dict[str, Any]) -> dict[str, str]:
    """What the `local` model asks for, and finds it by. An admin may improve on both."""
    own = declared.get("pattern", "")
    is_whole = own.startswith("^") and own.endswith("$") and is_a_fit_pattern(own)
    pattern = own if is_whole else NUMBERS.get(str(declared.get("type")), "")
    description = declared.get("description") or declared.get("title") or name
    return {"name": name, "description": description[:300], "pattern": pattern}
