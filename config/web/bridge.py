"""Runs Django's WSGI handler on a pool of threads, behind uvicorn's ASGI."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from contextvars import copy_context
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings

from config.web.body_limit import BODY, Event, Receive, Send

HEALTH_PATH = "/healthz"
INTAKE_PATHS = re.compile(
    r"/api/v1/(messages/?|accounts/.*)|/public/api/.*|/chat/[^/]+/send/|/channels/(?!gateway/).*"
)


class WsgiBridge:
    """A request goes to a thread and back once, where a2wsgi's own bridge takes five trips.

    `BodyLimit` must stand in front of it, and have received the body.
    """

    def __init__(self, django: Callable[..., Any]) -> None:
        self.django = django
        self.threads = ThreadPoolExecutor(settings.WEB_THREADS + settings.INTAKE_THREADS, "web")
        # Its own, since a frozen database holds all the others.
        self.health_threads = ThreadPoolExecutor(2, "health")
        # The other threads stay free, so that slow pages and downloads never hold a message up.
        self.room_for_pages = asyncio.Semaphore(settings.WEB_THREADS)

    async def __call__(self, scope: Event, receive: Receive, send: Send) -> None:
        if scope["path"] == HEALTH_PATH:
            # With a cookie, the middleware would look its session up in the database.
            headers = [pair for pair in scope["headers"] if pair[0] != b"cookie"]
            return await self._serve(scope | {"headers": headers}, send, self.health_threads)
        async with nullcontext() if INTAKE_PATHS.fullmatch(scope["path"]) else self.room_for_pages:
            return await self._serve(scope, send, self.threads)

    async def _serve(self, scope: Event, send: Send, threads: ThreadPoolExecutor) -> None:
        loop = asyncio.get_running_loop()
        unsent: list[Event] = []

        async def flush() -> None:
            while unsent:
                await send(unsent.pop(0))

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            encoded = [(k.lower().encode(), v.strip().encode("latin-1")) for k, v in headers]
            unsent.append(
                {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}
            )

        def respond() -> None:
            environ = build_environ(scope, scope[BODY])  # type: ignore[arg-type]
            # Closing it returns the database connection.
            with closing(self.django(environ, start_response)) as response:
                for chunk in response:
                    unsent.append({"type": "http.response.body", "body": chunk, "more_body": True})
                    if response.streaming:
                        asyncio.run_coroutine_threadsafe(flush(), loop).result()
            unsent.append({"type": "http.response.body", "body": b""})

        await loop.run_in_executor(threads, copy_context().run, respond)
        await flush()
