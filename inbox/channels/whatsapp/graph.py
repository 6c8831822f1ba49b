"""Requests to Meta's Graph API, and what each kind of failure means for a send."""

import json
from http import HTTPStatus
from typing import Any

from django.conf import settings

from inbox.channels.adapter import CallFailed, Credentials
from inbox.models import Delivery
from inbox.outbox.outcomes import Problem, as_details
from inbox.outbox.queue import REQUEST_SECONDS
from tenants.lib import http
from tenants.lib.lenient_json import LenientJson

MAX_REPLY_BYTES = 4 * 1024 * 1024

CODES = {
    Problem.THROTTLED: [4, 80007, 130429, 131056],
    Problem.OUTAGE: [1, 2, 131000, 131016, 131057],
    Problem.TOKEN: [0, 190],
    Problem.PERMISSION: [3, 10, *range(200, 300), 131005],
    Problem.NOT_REGISTERED: [131045, 133010],
    Problem.WINDOW: [131047],
    Problem.RECIPIENT: [131026],
    Problem.TEST_NUMBER: [131030],
    Problem.PAYMENT: [131042],
    Problem.RESTRICTED: [368, 131031, 131048],
    Problem.NEEDS_PHONE: [131062],
    Problem.FILE: [131053],
    Problem.TEMPLATE: [132000, 132001, 132005, 132007, 132012, 132015, 132016],
}
PASSING = {Problem.THROTTLED, Problem.OUTAGE}


def problem_of(code: int | None) -> Problem:
    return next((problem for problem, codes in CODES.items() if code in codes), Problem.REFUSED)


def details_of(error: LenientJson, token: str = "") -> str:
    """Without the token, which Meta quotes back if it is malformed."""
    words = (error["error_data"]["details"] or error["message"] or error["title"]).text()
    return as_details(words.replace(token, "…") if token else words)


def get(credentials: Credentials, path: str) -> LenientJson:
    return _parsed(fetch(credentials, "GET", _url(path)))


def post_json(credentials: Credentials, path: str, body: dict[str, Any]) -> LenientJson:
    return post(credentials, path, json.dumps(body).encode(), "application/json")


def post(
    credentials: Credentials,
    path: str,
    body: bytes,
    content_type: str,
    seconds: float | None = None,
) -> LenientJson:
    reply = fetch(credentials, "POST", _url(path), body, content_type, seconds=seconds)
    return _parsed(reply)


def fetch(
    credentials: Credentials,
    method: str,
    url: str,
    body: bytes | None = None,
    content_type: str = "",
    *,
    seconds: float | None = None,
    max_bytes: int = MAX_REPLY_BYTES,
) -> bytes:
    headers = {"Authorization": f"Bearer {credentials.secrets['access_token']}"}
    try:
        reply = http.request(
            method,
            url,
            headers=headers | ({"Content-Type": content_type} if content_type else {}),
            body=body,
            seconds=seconds or REQUEST_SECONDS,
            max_bytes=max_bytes,
            public_only=False,  # the installation chose this server, not an organization
        )
    except http.NotConnected:
        raise CallFailed(Delivery.PENDING, Problem.NO_CONNECTION) from None
    except http.NoAnswer as error:
        raise CallFailed(Delivery.UNKNOWN, Problem.NO_ANSWER) from error
    if not 200 <= reply.status < 300:
        raise _failure(reply, credentials.secrets["access_token"])
    return reply.body


def _failure(reply: http.Response, token: str) -> CallFailed:
    error = _parsed(reply.body)["error"]
    code = error["code"].number()
    problem = problem_of(code)
    if code is None and reply.status == HTTPStatus.TOO_MANY_REQUESTS:
        problem = Problem.THROTTLED
    elif code is None and reply.status >= 500:
        # A gateway's error says nothing about what happened behind it.
        was_turned_away = reply.status == HTTPStatus.SERVICE_UNAVAILABLE
        return CallFailed(Delivery.PENDING if was_turned_away else Delivery.UNKNOWN, Problem.OUTAGE)
    status = Delivery.PENDING if problem in PASSING else Delivery.FAILED
    return CallFailed(status, problem, code, reply.retry_after, details_of(error, token))


def _parsed(body: bytes) -> LenientJson:
    try:
        return LenientJson(json.loads(body))
    except (ValueError, RecursionError):
        return LenientJson(None)


def _url(path: str) -> str:
    return f"{settings.WHATSAPP_API_BASE_URL.rstrip('/')}/{settings.WHATSAPP_API_VERSION}/{path}"
