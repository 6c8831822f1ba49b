"""Keeps a slow shop from taking every thread of a process."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from django.conf import settings

from agents.models import Tool
from tenants.postgres.pool import release_connection

# Of the reply worker's threads.
SHARE_OF_ONE_SHOP = 3 / 8
SHARE_OF_ALL_SHOPS = 3 / 4
# A call waits for a slot only while those ahead of it are younger than this.
SLOW_SECONDS = 1

Slot = tuple[tuple[int, str], float]

_taken: list[Slot] = []
_freed = threading.Condition()


class Busy(Exception):
    """Nothing was sent: the shop has too many of our calls, and is slow with them."""


@contextmanager
def slot_for(tool: Tool) -> Iterator[None]:
    shop = (tool.organization_id, urlsplit(tool.url).netloc)
    release_connection()
    with _freed:
        while ahead := _in_the_way(shop):
            patience = min(since for _shop, since in ahead) + SLOW_SECONDS - time.monotonic()
            if patience <= 0:
                raise Busy
            _freed.wait(patience)
        _taken.append(slot := (shop, time.monotonic()))
    try:
        yield
    finally:
        with _freed:
            _taken.remove(slot)
            _freed.notify_all()


def _in_the_way(shop: tuple[int, str]) -> list[Slot]:
    its_own = [slot for slot in _taken if slot[0] == shop]
    if len(its_own) >= settings.REPLY_THREADS * SHARE_OF_ONE_SHOP:
        return its_own
    # A shop with no call under way always gets one, however slow the others are.
    return its_own if len(_taken) >= settings.REPLY_THREADS * SHARE_OF_ALL_SHOPS else []
