"""Runs async work from a plain thread, under a time limit that a thread pool cannot give."""

import asyncio
import functools
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.conf import settings

from tenants.postgres.pool import release_connection

Result = TypeVar("Result")

_starting = threading.Lock()


def wait_for(work: Coroutine[Any, Any, Result], seconds: float) -> Result:
    release_connection()
    bounded = asyncio.wait_for(work, seconds)
    return asyncio.run_coroutine_threadsafe(bounded, _event_loop()).result()


def _event_loop() -> asyncio.AbstractEventLoop:
    """One for the process, since a provider's connections belong to the loop that opened them."""
    with _starting:
        return _start_event_loop()


@functools.cache
def _start_event_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(settings.REPLY_THREADS * 2))
    threading.Thread(target=loop.run_forever, name="models", daemon=True).start()
    return loop
