import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from retrieval.search.tuning import Tuning


@dataclass(frozen=True)
class Hit:
    document_id: int
    title: str
    classification: str
    text: str
    section: str = ""
    page: int | None = None
    score: float | None = None  # Google File Search gives none
    # One of its document's `questions`, if the query is that or a near wording of it.
    matched_question: str = ""
    logit: float | None = None  # the reranker's verdict, if it read this passage


@dataclass
class Measurements:
    """Filled in as a search goes."""

    backend: str = "pgvector"
    tuning: Tuning = field(default_factory=Tuning)
    scan: str | None = None
    reranked: int = 0
    provider_tokens: int = 0
    provider_cost_usd: Decimal | None = None
    # Where the search had to do something other than what was asked.
    detours: list[str] = field(default_factory=list)
    stage_ms: dict[str, float] = field(default_factory=dict)
    # Of the query's terms, as in `Keywords`.
    rarities: dict[str, float] = field(default_factory=dict)
    stand_ins: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.stage_ms[name] = round((time.perf_counter() - started) * 1000, 3)

    @property
    def vector_query_ms(self) -> int:
        return round(self.stage_ms.get("vector", 0))


@dataclass(frozen=True)
class SearchResult:
    query: str
    top_k: int
    hits: list[Hit]
    # The best hits, as far as they fit in `context`; the last may have lost its closing sentences.
    used: list[Hit]
    context: str
    tokens: int
    latency_ms: float
    measured: Measurements
    # The next best after `used`, whatever they score, if the request asked for them.
    runners_up: list[Hit] = field(default_factory=list)

    @property
    def metrics(self) -> dict[str, int]:
        return {
            "query_length": len(self.query),
            "results_found": len(self.hits),
            "results_used": len(self.used),
            "total_tokens": self.tokens,
            "latency_ms": round(self.latency_ms),
        }

    @property
    def rag_meta(self) -> dict[str, Any]:
        tuning = self.measured.tuning
        return {
            "hnswTuningEnabled": tuning.enabled,
            "hnswTuningSupported": tuning.supported,
            "efSearchRequested": tuning.requested,
            "efSearchApplied": tuning.applied,
            "vectorQueryDurationMs": self.measured.vector_query_ms,
            "scan": self.measured.scan,
        }
