"""Receives a request's body before a web thread is spent on it, and refuses oversized ones."""

import asyncio
import contextlib
import json
import re
from collections.abc import Awaitable, Callable
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings

from inbox.attachments import MAX_ATTACHED_BYTES
from retrieval.extraction.limits import MAX_FILE_BYTES, MEGABYTE

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]

LARGER_BODIES = {
    r"/api/v1/documents/?$|/admin/retrieval/document/": MAX_FILE_BYTES,
    r"/inbox/\d+/send/$|/chat/[^/]+/send/$": MAX_ATTACHED_BYTES,
    r"/channels/": 3 * MEGABYTE,
}
# JSON goes to these as well, and keeps the ordinary limit.
LARGER_IF_MULTIPART = {r"/api/v1/(conversations/\d+/)?messages/?$": MAX_ATTACHED_BYTES}
ENVELOPE_BYTES = MEGABYTE
DISCARD_SECONDS = 2
LENGTH_HEADERS = (b"content-length", b"transfer-encoding")


class BodyLimit:
    """It also gives chunked requests the Content-Length without which Django reads no body."""

    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self.application = application

    async def __call__(self, scope: Event, receive: Receive, send: Send) -> None:
        given = dict(scope["headers"])
        limit, stated_limit = _limits(scope["path"], given.get(b"content-type", b""))
        if int(given.get(b"content-length", 0)) > limit:
            if b"expect" not in given:  # otherwise it waits for our word before it sends
                await _discard_rest(receive)
            return await _refuse(send, stated_limit)
        with SpooledTemporaryFile(MEGABYTE) as body:
            more = True
            while more:
                event = await receive()
                if event["type"] == "http.disconnect":
                    return None
                body.write(event.get("body", b""))
                more = event.get("more_body", False)
                if body.tell() > limit:
                    if more:
                        await _discard_rest(receive)
                    return await _refuse(send, stated_limit)
            headers = [pair for pair in scope["headers"] if pair[0] not in LENGTH_HEADERS]
            headers.append((b"content-length", b"%d" % body.tell()))
            return await self.application({**scope, "headers": headers}, _replay(body), send)


def _limits(path: str, content_type: bytes) -> tuple[int, int]:
    """What is let through, and the figure to state, which leaves out the envelope."""
    is_multipart = content_type.lower().startswith(b"multipart/")
    for pattern, limit in (LARGER_BODIES | (LARGER_IF_MULTIPART if is_multipart else {})).items():
        if re.match(pattern, path):
            return limit + ENVELOPE_BYTES, limit
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE, settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def _replay(body: IO[bytes]) -> Receive:
    size = body.tell()
    body.seek(0)

    async def receive() -> Event:
        part = body.read(MEGABYTE)
        return {"type": "http.request", "body": part, "more_body": body.tell() < size}

    return receive


async def _discard_rest(receive: Receive) -> None:
    """A client that is cut off while sending sees a broken pipe, and never reads the refusal."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass


async def _refuse(send: Send, limit: int) -> None:
    message = f"The request body is too large: the limit is {limit // MEGABYTE} MB."
    body = json.dumps({"error": {"code": "too_large", "message": message, "field": None}}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})
