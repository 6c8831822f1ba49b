"""The cost of a whole search without reranking."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean

import numpy as np

from benchmarks.report import table
from benchmarks.scale import databases
from benchmarks.scale.asking import acting_as
from benchmarks.scale.collections import COLLECTIONS, Caller
from benchmarks.scale.loading import TABLES
from benchmarks.scale.material import Question
from retrieval.search import SearchRequest, SearchResult, search

STAGES = ("count", "embed", "vector", "keyword", "fetch", "rank")


def report(title: str, callers: Sequence[Caller], questions: Sequence[Question]) -> None:
    """Callers take turns, so that a busy machine slows all alike. Ratios are to the first."""
    results: dict[Caller, list[SearchResult]] = {caller: [] for caller in callers}
    for question in questions:
        for caller in callers:
            with acting_as(caller) as audience:
                results[caller].append(search(SearchRequest(question.text, audience, rerank=False)))
    base = fmean(result.latency_ms for result in results[callers[0]])
    rows = []
    for caller, found in results.items():
        times = [result.latency_ms for result in found]
        stages = [fmean(result.measured.stage_ms[stage] for result in found) for stage in STAGES]
        figures = [fmean(times), *np.percentile(times, [50, 95]), *stages]
        rows.append([caller.label, f"{fmean(times) / base:.2f}", *(f"{ms:.1f}" for ms in figures)])
    table(title, ["caller", "ratio of means", "mean", "p50", "p95", *STAGES], rows)


@contextmanager
def without_statistics() -> Iterator[None]:
    """The planner knows as little as it does before autovacuum first visits a table."""
    for collection in COLLECTIONS:
        with databases.as_owner(collection.database) as owner:
            for name in TABLES:
                owner.execute(f"ALTER TABLE {name} SET (autovacuum_enabled = off)")
                owner.execute("DELETE FROM pg_statistic WHERE starelid = %s::regclass", [name])
                owner.execute("SELECT pg_clear_relation_stats('public', %s)", [name])
    try:
        yield
    finally:
        for collection in COLLECTIONS:
            with databases.as_owner(collection.database) as owner:
                for name in TABLES:
                    owner.execute(f"ALTER TABLE {name} RESET (autovacuum_enabled)")
                    owner.execute(f"VACUUM ANALYZE {name}")
