"""Calls a tool that an admin described as an HTTP request."""

import json
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from agents.models import CallStatus, Method, Tool
from agents.tools import placeholders
from agents.tools.results import MAX_BYTES, Result, unreached
from tenants.lib import http

# Hosts that this process answers for by itself, given the method and the URL: the demo's shop.
BUILT_IN_HOSTS: dict[str, Callable[[str, str], http.Response]] = {}


def send(
    tool: Tool,
    arguments: dict[str, Any],
    customer: dict[str, str],
    headers: dict[str, str],
    seconds: float,
) -> Result:
    values = arguments | {placeholders.CONTACT + name: each for name, each in customer.items()}
    url = placeholders.fill(tool.url, lambda name: quote(str(values[name]), safe=""))
    named = placeholders.names_in(tool.url)
    rest = {name: value for name, value in arguments.items() if name not in named}
    body, usual = None, {"Accept": "application/json"}
    if tool.method == Method.POST:
        body, usual["Content-Type"] = json.dumps(rest).encode(), "application/json"
    elif rest:
        url += ("&" if "?" in url else "?") + urlencode(rest, quote_via=quote)
    if built_in := BUILT_IN_HOSTS.get(urlsplit(url).netloc):
        return _read(tool, built_in(tool.method, url))
    try:
        response = http.request(
            tool.method,
            url,
            headers={name.title(): value for name, value in (usual | headers).items()},
            body=body,
            seconds=seconds,
            max_bytes=MAX_BYTES,
            public_only=not settings.ALLOW_PRIVATE_URLS,
        )
    except (http.NotConnected, http.NoAnswer) as error:
        return unreached(error, is_a_write=tool.writes)
    return _read(tool, response)


def _read(tool: Tool, response: http.Response) -> Result:
    text = response.body.decode("utf-8-sig", "replace")
    if response.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return Result(CallStatus.NOT_FOUND)
    if 200 <= response.status < 300:
        return Result(CallStatus.DONE, text)
    # A server may fail, or redirect, after it has made the change.
    is_in_doubt = tool.writes and not 400 <= response.status < 500
    problem = _("the shop answered HTTP %(status)d") % {"status": response.status}
    status = CallStatus.UNKNOWN if is_in_doubt else CallStatus.FAILED
    return Result(status, text, problem, is_outage=response.status >= 500)
