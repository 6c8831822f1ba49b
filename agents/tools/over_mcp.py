"""Asks an MCP server for its tools, or calls one, with the official SDK."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any, TypeVar

import httpx2
from django.conf import settings
from django.utils.translation import gettext as _
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from agents.models import CallStatus, Tool
from agents.tools.results import MAX_BYTES, Result, unreached
from tenants.errors import Refused
from tenants.lib import http
from tenants.lib.text import fold
from tenants.postgres.pool import release_connection

Answer = TypeVar("Answer")

MAX_OFFERED = 200
# MCP has no status for it. A missing table or file is the server's own trouble.
SAYS_NOT_FOUND = re.compile(
    r"(?!.*\b(?:table|column|file|host|module|method|key|token)\b)"
    r".*(?:not found|no such|nao (?:foi )?encontrad|inexistente)",
    re.DOTALL,
)


class _Transport(httpx2.AsyncBaseTransport):
    """Gives the SDK our own requests, which are bounded and go to public addresses only."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.trouble: Exception | None = None
        self.status = 0

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if request.method == "GET":  # a stream of the server's own news, which never ends
            return httpx2.Response(HTTPStatus.METHOD_NOT_ALLOWED)
        try:
            response = await asyncio.to_thread(
                http.request,
                request.method,
                str(request.url),
                headers={**request.headers, "accept-encoding": "identity"},
                body=await request.aread(),
                seconds=self.deadline - time.monotonic(),
                max_bytes=MAX_BYTES,
                public_only=not settings.ALLOW_PRIVATE_URLS,
            )
        except (http.NotConnected, http.NoAnswer) as error:
            self.trouble = self.trouble or error
            raise httpx2.TransportError("no answer") from None
        if request.method == "POST":
            self.status = response.status
        # Without its encoding, a compressed answer is not unpacked past our limit.
        kept = [each for each in response.headers if each[0].lower() != "content-encoding"]
        return httpx2.Response(response.status, headers=kept, content=response.body)

    def failure(self, *, is_a_write: bool) -> Result:
        if self.trouble or time.monotonic() >= self.deadline:
            return unreached(self.trouble or http.NoAnswer(), is_a_write=is_a_write)
        problem = _("the server did not answer as MCP requires")
        if self.status >= HTTPStatus.MULTIPLE_CHOICES:
            problem = _("the shop answered HTTP %(status)d") % {"status": self.status}
        status = CallStatus.UNKNOWN if is_a_write else CallStatus.FAILED
        return Result(status, problem=problem, is_outage=self.status >= 500)


def offered_by(url: str, headers: dict[str, str], seconds: float) -> list[dict[str, Any]]:
    async def list_all(client: Client) -> list[Any]:
        page = await client.list_tools()
        tools = list(page.tools)
        while page.next_cursor and len(tools) < MAX_OFFERED:
            page = await client.list_tools(cursor=page.next_cursor)
            tools += page.tools
        return tools[:MAX_OFFERED]

    transport = _Transport(seconds)
    tools = _in_session(url, headers, transport, list_all)
    if tools is None:
        message = _("The server’s tools could not be listed: %(problem)s.")
        problem = transport.failure(is_a_write=False).problem
        raise Refused("unreachable", message % {"problem": problem}, "url")
    return [
        {
            "name": tool.name,
            "description": tool.description or tool.name,
            "schema": tool.input_schema,
            "read_only": bool(tool.annotations and tool.annotations.read_only_hint),
        }
        for tool in tools
    ]


def send(tool: Tool, arguments: dict[str, Any], headers: dict[str, str], seconds: float) -> Result:
    was_called = False

    async def call(client: Client) -> Any:
        nonlocal was_called
        was_called = True
        return await client.call_tool(tool.remote_name, arguments)

    transport = _Transport(seconds)
    answer = _in_session(tool.url, headers, transport, call)
    if answer is None:
        return transport.failure(is_a_write=tool.writes and was_called)
    text = "\n".join(part.text for part in answer.content if part.type == "text")
    if answer.is_error and SAYS_NOT_FOUND.match(fold(text[:1000])):
        return Result(CallStatus.NOT_FOUND)
    if answer.is_error:
        return Result(CallStatus.FAILED, text, _("the tool reported an error"))
    data = answer.structured_content
    # The SDK wraps a plain value as {"result": value}.
    if isinstance(data, dict) and data.keys() == {"result"}:
        data = data["result"]
    return Result(CallStatus.DONE, text if data is None else json.dumps(data))


def _in_session(
    url: str,
    headers: dict[str, str],
    transport: _Transport,
    ask: Callable[[Client], Awaitable[Answer]],
) -> Answer | None:
    """None if it failed. An answer stands even if closing the session then fails."""
    answers: list[Answer] = []

    async def talk() -> None:
        async with (
            asyncio.timeout(transport.deadline - time.monotonic()),
            httpx2.AsyncClient(transport=transport, headers=headers, trust_env=False) as web,
            Client(
                streamable_http_client(url, http_client=web), validate_tool_results=False
            ) as client,
        ):
            answers.append(await ask(client))

    release_connection()
    # The SDK raises groups of whatever went wrong. The transport knows the cause.
    with suppress(Exception):
        asyncio.run(talk())
    return answers[0] if answers else None
