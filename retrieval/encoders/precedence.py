"""Questions go before documents, so that an import slows nobody's reply."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tenants.lib.shares import Share

# A reply uses the encoders several times, with queries in between.
QUIET_SECONDS = 0.15
# However many questions come, documents still move.
LONGEST_WAIT_SECONDS = 1
POLL_SECONDS = 0.02

_is_bulk = ContextVar("is_bulk", default=False)


@contextmanager
def in_bulk() -> Iterator[None]:
    """What is encoded inside it gives way to everything else."""
    token = _is_bulk.set(True)
    try:
        yield
    finally:
        _is_bulk.reset(token)


class Precedence:
    def __init__(self, workers: int) -> None:
        # No bulk batch queues inside an encoder, where a question would wait behind it.
        self._bulk_batches = threading.Semaphore(workers)
        # Nor does one organization's rush, where a neighbour's question would.
        self._questions = Share(workers)
        self._last_question = 0.0

    @contextmanager
    def batch(self) -> Iterator[None]:
        if _is_bulk.get():
            with self._bulk_batches:
                self._wait_for_quiet()
                yield
        else:
            with self._questions.slots():
                self._last_question = time.monotonic()
                yield
            self._last_question = time.monotonic()

    def _wait_for_quiet(self) -> None:
        give_up = time.monotonic() + LONGEST_WAIT_SECONDS
        while time.monotonic() < min(give_up, self._last_question + QUIET_SECONDS):
            time.sleep(POLL_SECONDS)
