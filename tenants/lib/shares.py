"""Keeps one organization from taking all of something that a process has only a few of."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tenants.scope import current_organization_id


class Share:
    """So many at once for each organization, which is the one in scope."""

    def __init__(self, each: int) -> None:
        self._each = each
        self._slots: dict[int | None, threading.Semaphore] = {}

    def slots(self) -> threading.Semaphore:
        return self._slots.setdefault(current_organization_id(), threading.Semaphore(self._each))

    @contextmanager
    def if_free(self) -> Iterator[bool]:
        """Waits for nothing, and says whether it got one."""
        slots = self.slots()
        is_taken = slots.acquire(blocking=False)
        try:
            yield is_taken
        finally:
            if is_taken:
                slots.release()
