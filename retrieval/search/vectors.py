"""The rows nearest to a question, among those that the audience may see."""

from dataclasses import dataclass

from django.db import connection, transaction

from retrieval.models import INDEXED_DIMENSIONS
from retrieval.search.request import Audience
from retrieval.search.results import Measurements
from retrieval.search.sql import select
from retrieval.search.tuning import ITERATIVE_SCANS_SINCE, apply_ef_search, pgvector_version

# HNSW filters after it scans, so it must wade through everyone else's rows. Comparing every
# visible vector is both quicker and exact when those are few, or a small share of the table.
EXACT_UP_TO_ROWS = 5000
EXACT_BELOW_SHARE = 0.02
# One pass over the graph misses some near rows; this many more bring recall@10 well above 0.95.
EXTRA_PASSES = 2

EXACT = """
    SELECT embedding.{key} FROM retrieval_embedding embedding
    JOIN retrieval_document document ON document.live_id = embedding.revision_id
    WHERE {visible} AND embedding.model = %(model)s AND embedding.chunk_id {kind}
    ORDER BY embedding.vector <=> %(vector)s::vector LIMIT %(limit)s
"""
# The subquery is scalar so that it stays a filter on the index scan, not a join after it.
# It goes by the document's id too: lacking statistics, the planner would otherwise read all of
# the tenant's documents for each row.
HNSW = """
    SELECT embedding.{key}, embedding.vector::vector({size}) <=> %(vector)s::vector AS distance
    FROM retrieval_embedding embedding
    WHERE embedding.organization_id = %(organization)s AND embedding.model = %(model)s
      AND embedding.dimensions = {size} AND embedding.chunk_id {kind}
      AND (SELECT true FROM retrieval_document document
           WHERE document.live_id = embedding.revision_id AND {visible} AND document.id =
                 (SELECT document_id FROM retrieval_revision WHERE id = embedding.revision_id))
    ORDER BY distance LIMIT %(limit)s
"""


@dataclass(frozen=True)
class VectorQuery:
    audience: Audience
    model: str
    vector: list[float]
    limit: int
    visible_rows: int
    ef_search: int
    whole_documents: bool = False

    def sql(self, template: str) -> str:
        return template.format(
            visible="{visible}",
            size=len(self.vector),
            key="revision_id" if self.whole_documents else "chunk_id",
            kind="IS NULL" if self.whole_documents else "IS NOT NULL",
        )

    def rows(self, template: str, limit: int) -> list[tuple[int, ...]]:
        vector = str(self.vector)
        return select(
            self.audience, self.sql(template), model=self.model, vector=vector, limit=limit
        )


def nearest(query: VectorQuery, measured: Measurements) -> list[int]:
    """Ids of chunks or, for whole documents, of revisions; nearest first."""
    with transaction.atomic():
        measured.tuning = apply_ef_search(query.ef_search)
        if measured.tuning.enabled and measured.tuning.applied is None:
            measured.detours.append("ef_search_not_applied")
        found = _by_index(query) if measured.tuning.supported else None
        # Nothing was written, and this ends the settings even inside a caller's transaction.
        transaction.set_rollback(True)
    if found is not None and len(found) >= min(query.limit, query.visible_rows):
        measured.scan = "hnsw"
        return found
    if found is not None:
        measured.detours.append("hnsw_came_short")
    measured.scan = "exact"
    return exact(query)


def exact(query: VectorQuery) -> list[int]:
    return [row[0] for row in query.rows(EXACT, query.limit)]


def _by_index(query: VectorQuery) -> list[int] | None:
    """None where an exact scan is the better one."""
    if query.visible_rows <= EXACT_UP_TO_ROWS or len(query.vector) not in INDEXED_DIMENSIONS:
        return None
    share = _share_of_table(query.visible_rows)
    if share < EXACT_BELOW_SHARE:
        return None
    with connection.cursor() as cursor:
        # The choice of scan is already made; this keeps the planner from undoing it.
        cursor.execute("SET LOCAL enable_sort = off")
        if pgvector_version() >= ITERATIVE_SCANS_SINCE:
            cursor.execute("SET LOCAL hnsw.iterative_scan = relaxed_order")
    # Asking for ef_search visible rows makes the scan go on until it has seen that many of ours,
    # so that a priority means the same for a tenant with a tenth of the table as for a sole one.
    # Each further pass yields ef_search rows, of which only our share is visible.
    wanted = round(query.ef_search * (1 + EXTRA_PASSES * share))
    rows = query.rows(HNSW, max(query.limit, wanted))
    return [row[0] for row in sorted(rows, key=lambda row: row[1])[: query.limit]]


def _share_of_table(rows: int) -> float:
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE oid = 'retrieval_embedding'::regclass")
        # The estimate lags behind a load, and is -1 before the table's first ANALYZE.
        return float(rows / max(cursor.fetchone()[0], rows))
