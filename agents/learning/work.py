"""The background part of the loop. It finds its work in PostgreSQL, so its task may be lost."""

import threading

import structlog
from django.utils import timezone

from agents.learning.checking import queue_checks
from agents.learning.collecting import collect_handoffs
from agents.learning.grouping import drop_empty_gaps, group_next_question
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant

log = structlog.get_logger(__name__)

QUESTIONS_PER_TURN = 20

_learning = threading.Lock()


def learn_what_is_due() -> bool:
    """Never on more than one of the threads that answer customers. True if something is left."""
    if not _learning.acquire(blocking=False):
        return True
    try:
        # A list, so that every organization has its turn in each round.
        while any([_take_a_turn(id) for id in _organizations_with_work()]):  # noqa: C419
            pass
        return bool(_organizations_with_work())
    finally:
        _learning.release()


def _organizations_with_work() -> list[int]:
    return [id for (id,) in across_tenants("due_learning", timezone.now())]


def _take_a_turn(organization_id: int) -> bool:
    with tenant(organization_id):
        try:
            collected, grouped = collect_handoffs(organization_id), 0
            while grouped < QUESTIONS_PER_TURN and group_next_question(organization_id):
                grouped += 1
            if grouped:
                drop_empty_gaps(organization_id)
            queue_checks(organization_id)
        except Exception:  # a conversation erased under it, say: the sweep comes back
            log.exception("learning_step_failed")
            return False
    return collected or bool(grouped)
