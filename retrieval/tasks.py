import threading
import time

from celery import shared_task

from retrieval.file_search.sync import sync_next_copy
from retrieval.ingestion.work import work_on_next_revision
from retrieval.revisions import wake_worker
from retrieval.shifts import SHIFTS_AT_ONCE
from retrieval.sources.work import take_turn

# Then the thread is given up, so that other background tasks get their turn.
SHIFT_SECONDS = 5

# An import sends a task for each document, and all other tasks would wait behind them.
_shifts = threading.Semaphore(SHIFTS_AT_ONCE)


@shared_task
def process_documents() -> None:
    """Sent by every upload, and by beat in case that task or a worker was lost."""
    if not _shifts.acquire(blocking=False):
        return  # those at work will come to its document
    try:
        has_more = _work_a_shift()
    finally:
        _shifts.release()
    if has_more:
        wake_worker()


def _work_a_shift() -> bool:
    end_of_shift = time.monotonic() + SHIFT_SECONDS
    while work_on_next_revision() | sync_next_copy():
        if time.monotonic() > end_of_shift:
            return True
    return False


@shared_task
def sync_sources() -> None:
    """Gives one website a turn. Sent after each turn, and by beat for those that fall due."""
    take_turn(SHIFT_SECONDS)
