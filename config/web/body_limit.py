"""Receives a request's body before a web thread is spent on it, and refuses excessive ones."""

import asyncio
import contextlib
import json
import re
from collections.abc import Awaitable, Callable, Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.utils.http import parse_header_parameters

from config.web.head_limit import DISCARD_SECONDS
from inbox.attachments import MAX_ATTACHED_BYTES
from inbox.channels.email.limits import MAX_MAIL_BYTES
from retrieval.extraction.limits import MAX_FILE_BYTES, MEGABYTE
from tenants.errors import Refused, TooLarge, error_body
from tenants.lib.disk import is_for_want_of_room
from tenants.lib.form_limits import too_many_parts
from tenants.lib.storage import DiskFull

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]

# Where in the scope the next application finds the body, as a file.
BODY = "balcao.body"
LARGER_BODIES = {
    r"/api/v1/documents/?$|/admin/retrieval/document/": MAX_FILE_BYTES,
    r"/inbox/\d+/send(-template)?/$|/chat/[^/]+/send/$": MAX_ATTACHED_BYTES,
    r"/inbox/saved-replies/|/admin/inbox/savedreply/": MAX_ATTACHED_BYTES,
    r"/channels/email/": MAX_MAIL_BYTES,
    r"/channels/": 3 * MEGABYTE,
}
# JSON goes to these as well, and keeps the ordinary limit.
LARGER_IF_MULTIPART = {
    r"/api/v1/(conversations/\d+/)?messages/?$": MAX_ATTACHED_BYTES,
    r"/api/v1/saved-replies": MAX_ATTACHED_BYTES,
    # A gateway does not post again what is refused, so a message gets in even if its file cannot.
    r"/api/v1/accounts/\d+/conversations/\d+/messages/?$": 100 * MEGABYTE,
}
ENVELOPE_BYTES = MEGABYTE
SILENCE_SECONDS = 60
# Django counts a form's fields and its files, but reads any number of parts that are neither.
MAX_PARTS = 1100
# The time that it takes to parse these grows with the square of their length.
MEDIA_TYPE_HEADERS = (b"accept", b"content-type")
MAX_MEDIA_TYPE_BYTES = 1024
LENGTH_HEADERS = (b"content-length", b"transfer-encoding")


class Stalled(Refused):
    status = 408


class LongHeader(Refused):
    status = 431


class BodyLimit:
    """It also gives chunked requests the Content-Length without which Django reads no body."""

    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self.application = application

    async def __call__(self, scope: Event, receive: Receive, send: Send) -> None:
        with _spool() as body:
            try:
                is_whole = await _receive_into(body, scope, receive)
            except Refused as refusal:
                return await _refuse(send, refusal)
            if not is_whole:
                return None
            headers = [pair for pair in scope["headers"] if pair[0] not in LENGTH_HEADERS]
            headers.append((b"content-length", b"%d" % body.tell()))
            scope = {**scope, "headers": headers, BODY: body}
            return await self.application(scope, _replay(body), send)


@contextlib.contextmanager
def _spool() -> Iterator[IO[bytes]]:
    body = SpooledTemporaryFile(MEGABYTE)  # noqa: SIM115
    try:
        yield body
    finally:
        with contextlib.suppress(OSError):  # closing tries again to write what did not fit
            body.close()


class _Parts:
    """Counts the delimiters of a multipart body as it arrives."""

    def __init__(self, content_type: bytes) -> None:
        boundary = ""
        if _is_multipart(content_type):
            with contextlib.suppress(ValueError, LookupError):  # Django then refuses it too
                boundary = parse_header_parameters(content_type.decode("latin-1"))[1]["boundary"]
        self.delimiter = f"--{boundary}".encode() if boundary else b""
        self.count, self._tail = -1, b""  # the last delimiter begins no part

    def read(self, data: bytes) -> None:
        if self.delimiter:
            data = self._tail + data
            self.count += data.count(self.delimiter)
            self._tail = data[1 - len(self.delimiter) :]


async def _receive_into(body: IO[bytes], scope: Event, receive: Receive) -> bool:
    """False if the client left."""
    given = dict(scope["headers"])
    _accept, content_type = (_media_types(scope, name) for name in MEDIA_TYPE_HEADERS)
    limit, stated_limit = _limits(scope["path"], content_type)
    if int(given.get(b"content-length", 0)) > limit:
        if b"expect" not in given:  # otherwise it waits for our word before it sends
            await _discard_rest(receive)
        raise _too_large(stated_limit)
    parts, more = _Parts(content_type), True
    while more:
        event = await _next_event(receive)
        if event["type"] == "http.disconnect":
            return False
        data, more = event.get("body", b""), event.get("more_body", False)
        try:
            body.write(data)
            body.flush()
        except OSError as error:
            if not is_for_want_of_room(error):
                raise
            if more:
                await _discard_rest(receive)
            raise DiskFull from error
        parts.read(data)
        if body.tell() > limit or parts.count > MAX_PARTS:
            if more:
                await _discard_rest(receive)
            raise _too_large(stated_limit) if body.tell() > limit else too_many_parts()
    return True


def _media_types(scope: Event, header: bytes) -> bytes:
    """Repeats are joined as the WSGI bridge joins them, so we see the boundary that Django will."""
    joined = b",".join(value for name, value in scope["headers"] if name == header)
    if len(joined) > MAX_MEDIA_TYPE_BYTES:
        message = f"The {header.decode()} header may have {MAX_MEDIA_TYPE_BYTES} characters."
        raise LongHeader("too_large", message)
    return joined


async def _next_event(receive: Receive) -> Event:
    try:
        async with asyncio.timeout(SILENCE_SECONDS):
            return await receive()
    except TimeoutError:
        message = f"The request body stopped arriving for {SILENCE_SECONDS} seconds."
        raise Stalled("stalled", message) from None


def _too_large(limit: int) -> TooLarge:
    message = f"The request body is too large: the limit is {limit // MEGABYTE} MB."
    return TooLarge("too_large", message)


def _is_multipart(content_type: bytes) -> bool:
    return content_type.lower().startswith(b"multipart/")


def _limits(path: str, content_type: bytes) -> tuple[int, int]:
    """What is let through, and the figure to state, which leaves out the envelope."""
    larger = LARGER_BODIES | (LARGER_IF_MULTIPART if _is_multipart(content_type) else {})
    for pattern, limit in larger.items():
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
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass


async def _refuse(send: Send, refusal: Refused) -> None:
    body = json.dumps(error_body(refusal.code, refusal.message)).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    if isinstance(refusal, Stalled):
        headers.append((b"connection", b"close"))
    await send({"type": "http.response.start", "status": refusal.status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
