"""Receives a request's body before a web thread is spent on it, and refuses oversized ones."""

import asyncio
import contextlib
import json
import re
from collections.abc import Awaitable, Callable
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings

from retrieval.extraction.limits import MAX_FILE_BYTES, MEGABYTE

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]

UPLOAD_PATHS = re.compile(r"/api/v1/documents/?$|/admin/retrieval/document/")
MAX_UPLOAD_BYTES = MAX_FILE_BYTES + MEGABYTE  # room for the multipart envelope
DISCARD_SECONDS = 2
LENGTH_HEADERS = (b"content-length", b"transfer-encoding")


class BodyLimit:
    """It also gives chunked requests the Content-Length without which Django reads no body."""

    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self.application = application

    async def __call__(self, scope: Event, receive: Receive, send: Send) -> None:
        limit = stated_limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if UPLOAD_PATHS.match(scope["path"]):
            limit, stated_limit = MAX_UPLOAD_BYTES, MAX_FILE_BYTES
        given = dict(scope["headers"])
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
