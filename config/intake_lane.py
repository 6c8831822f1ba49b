"""Carries JSON for `POST /messages` to Django on threads that nothing else uses."""

import asyncio
import io
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings

from config.body_limit import Event, Receive, Send
from inbox.api.shortcut import PATHS

PATIENCE_SECONDS = 0.25


class IntakeLane:
    """It passes between the loop and a thread once, where the general bridge does so five times.

    Intake does not queue behind pages, and few threads lose less to Python's lock than many.
    When these are all held up, as by a locked row, requests take the general way.
    """

    def __init__(self, django: Callable[..., Any], general: Callable[..., Awaitable[None]]) -> None:
        self.django, self.general = django, general
        self.threads = ThreadPoolExecutor(settings.INTAKE_THREADS, "intake")
        self.free = asyncio.Semaphore(settings.INTAKE_THREADS)

    async def __call__(self, scope: Event, receive: Receive, send: Send) -> None:
        if not (_is_json_message(scope) and await self._take_turn()):
            return await self.general(scope, receive, send)
        try:
            environ = build_environ(scope, await _whole_body(receive))  # type: ignore[arg-type]
            events = await asyncio.get_running_loop().run_in_executor(
                self.threads, copy_context().run, self._respond, environ
            )
        finally:
            self.free.release()
        for event in events:
            await send(event)
        return None

    async def _take_turn(self) -> bool:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await self.free.acquire()
        except TimeoutError:
            return False

    def _respond(self, environ: Any) -> list[Event]:
        start: Event = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(k.lower().encode(), v.encode("latin-1")) for k, v in headers]

        response = self.django(environ, start_response)
        try:
            return [start, {"type": "http.response.body", "body": b"".join(response)}]
        finally:
            response.close()  # returns the database connection


def _is_json_message(scope: Event) -> bool:
    return (
        scope["method"] == "POST"
        and scope["path"] in PATHS
        and dict(scope["headers"]).get(b"content-type", b"").startswith(b"application/json")
    )


async def _whole_body(receive: Receive) -> io.BytesIO:
    """`BodyLimit` has already received it, so this never waits for a client."""
    events = [await receive()]
    while events[-1].get("more_body"):
        events.append(await receive())
    return io.BytesIO(b"".join(event["body"] for event in events))
