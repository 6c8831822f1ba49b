"""How hard the HNSW index looks for one request."""

import functools
from dataclasses import dataclass

import structlog
from django.conf import settings
from django.db import DatabaseError, connection, transaction

from tenants.models import Organization

log = structlog.get_logger(__name__)

PRIORITIES = ["low", "medium", "high", "debug"]
PRIORITY_OF_USE_CASE = {"suggest": "low", "chat": "medium", "evaluation": "high"}
EF_SEARCH_RANGE = range(1, 1001)
HNSW_SINCE = (0, 5)
ITERATIVE_SCANS_SINCE = (0, 8)


@dataclass(frozen=True)
class Tuning:
    enabled: bool = False
    supported: bool = False
    requested: int | None = None
    # As read back from the transaction; None if nothing was set.
    applied: int | None = None


def ef_search_for(organization: Organization, priority: str | None, use_case: str | None) -> int:
    level = priority or PRIORITY_OF_USE_CASE.get(use_case or "", "medium")
    return organization.rag_ef_search or settings.RAG_EF_SEARCH[level]


@functools.cache
def pgvector_version() -> tuple[int, ...]:
    # Setting the parameter proves nothing: any name is accepted until the library has loaded.
    with connection.cursor() as cursor:
        cursor.execute("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
        row = cursor.fetchone()
    return tuple(int(part) for part in row[0].split(".")[:2]) if row else ()


def apply_ef_search(requested: int) -> Tuning:
    """For the current transaction only. If it cannot be set, the search goes on without it."""
    enabled, supported = settings.RAG_HNSW_TUNING_ENABLED, pgvector_version() >= HNSW_SINCE
    applied = None
    if enabled and supported and requested in EF_SEARCH_RANGE:
        try:
            with transaction.atomic():
                applied = _set_and_read_back(requested)
        except DatabaseError:
            log.warning("ef_search_not_applied", requested=requested, exc_info=True)
    return Tuning(enabled, supported, requested, applied)


def _set_and_read_back(ef_search: int) -> int:
    with connection.cursor() as cursor:
        # The cast loads pgvector, which is what makes the setting real and checked.
        cursor.execute(
            "SELECT '[1]'::vector, set_config('hnsw.ef_search', %s, true)", [str(ef_search)]
        )
        cursor.execute("SELECT current_setting('hnsw.ef_search')::int")
        return int(cursor.fetchone()[0])
