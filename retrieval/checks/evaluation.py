"""Scores the real ingestion and search on a labelled set. A document ranks by its best passage."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from retrieval.actions import Upload
from retrieval.checks.beir import BadDataset, Dataset, Query, read_beir
from retrieval.ingestion.inline import ingest_now
from retrieval.models import MAX_TITLE_LENGTH, Document
from retrieval.search import Audience, Hit, SearchRequest, search
from tenants.errors import Refused
from tenants.models import Classification, Organization
from tenants.scope import tenant

__all__ = ["BadDataset", "Dataset", "Scores", "evaluate", "load_corpus", "read_beir"]

PASSAGES = 10
CUTOFF = 5
# A document needs a title, and one with no letters stays out of the index.
NO_TITLE = "-"

# Wraps what is about to be gone through, to show progress.
Track = Callable[[Sequence[Any]], Iterable[Any]]


@dataclass(frozen=True)
class Scores:
    queries: int
    hit_at_1: float
    hit_at_5: float
    mrr_at_10: float
    precision_at_5: float
    recall_at_5: float
    # The rest ignore the organization's `min_score`; this one is what is left at it.
    hit_at_5_at_min_score: float
    min_score: float
    latency_p50_ms: float
    latency_p95_ms: float


def load_corpus(organization: Organization, dataset: Dataset, *, track: Track = iter) -> list[str]:
    """Each entry's id becomes an external id. Returns those that could not be indexed."""
    unread = []
    with tenant(organization.pk):
        for entry in track(dataset.corpus):
            title = entry.title[:MAX_TITLE_LENGTH] or NO_TITLE
            upload = Upload.of_text(title, entry.text or entry.title, entry.id)
            try:
                is_live = ingest_now(organization, upload).live_id is not None
            except Refused:
                is_live = False
            if not is_live:
                unread.append(entry.id)
    return unread


def evaluate(
    organization: Organization,
    dataset: Dataset,
    *,
    ids: str | None = None,
    limit: int | None = None,
    rerank: bool = True,
    track: Track = iter,
) -> Scores:
    queries = dataset.select(ids, limit)
    audience = Audience(organization, tuple(Classification.values), None)
    options: dict[str, Any] = {"top_k": PASSAGES, "min_score": 0, "rerank": rerank}
    with tenant(organization.pk):
        documents = Document.objects.filter(organization=organization)
        corpus_ids = dict(documents.values_list("id", "external_id"))
        requests = [
            SearchRequest(query.text, audience, use_case="evaluation", **options)
            for query in queries
        ]
        search(requests[0])  # loads the models, which is no part of a search's latency
        results = [search(request) for request in track(requests)]

    def ranks(query: Query, hits: list[Hit], min_score: float) -> list[int]:
        """The places, from 1, at which the query's relevant documents came."""
        kept = (hit for hit in hits if hit.score is None or hit.score >= min_score)
        ranking = dict.fromkeys(corpus_ids[hit.document_id] for hit in kept)
        return [place for place, id in enumerate(ranking, 1) if id in query.relevant]

    pairs = list(zip(queries, results, strict=True))
    found = [ranks(query, result.hits, 0) for query, result in pairs]
    confident = [ranks(query, result.hits, organization.rag_min_score) for query, result in pairs]
    within = [sum(place <= CUTOFF for place in places) for places in found]
    p50, p95 = np.percentile([result.latency_ms for result in results], [50, 95]).tolist()
    return Scores(
        queries=len(queries),
        hit_at_1=_hit_rate(found, 1),
        hit_at_5=_hit_rate(found, CUTOFF),
        mrr_at_10=fmean(1 / places[0] if places else 0 for places in found),
        precision_at_5=fmean(within) / CUTOFF,
        recall_at_5=fmean(n / len(q.relevant) for n, q in zip(within, queries, strict=True)),
        hit_at_5_at_min_score=_hit_rate(confident, CUTOFF),
        min_score=organization.rag_min_score,
        latency_p50_ms=p50,
        latency_p95_ms=p95,
    )


def _hit_rate(found: list[list[int]], cutoff: int) -> float:
    return fmean(bool(places) and places[0] <= cutoff for places in found)
