"""The real search, as configured and with ten passages always reranked."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from benchmarks.quality.corpora import Corpus
from benchmarks.quality.scores import Tally
from retrieval.checks.beir import Query
from retrieval.checks.evaluation import PASSAGES
from retrieval.encoders.local import local_reranker
from retrieval.models import Document
from retrieval.search import SearchRequest, SearchResult, ranking, search
from tenants.scope import tenant


@dataclass
class MeteredReranker:
    """For one question. Reads each passage once, and adds up the time that reading took."""

    known: dict[str, float] = field(default_factory=dict)
    spent_ms: float = 0

    def logits(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        if new := [text for text in texts if text not in self.known]:
            started = time.perf_counter()
            self.known.update(zip(new, local_reranker().logits(query, new), strict=True))
            self.spent_ms += (time.perf_counter() - started) * 1000
        return np.array([self.known[text] for text in texts], dtype=np.float32)


@dataclass
class Reranking:
    """Its times are the reranker's alone."""

    tally: Tally = field(default_factory=Tally)
    passages: list[int] = field(default_factory=list)


class Product:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        with tenant(corpus.organization.pk):
            self._ids = dict(Document.objects.values_list("id", "external_id"))
        self.unfiltered, self.at_min_score = Tally(), Tally()
        self.contenders, self.always_ten = Reranking(), Reranking()

    def ask(self, query: Query, *, also_always_ten: bool) -> None:
        request = SearchRequest(query.text, self._corpus.audience, top_k=PASSAGES, min_score=0)
        reranker, organization = MeteredReranker(), self._corpus.organization
        with tenant(organization.pk), patch.object(ranking, "local_reranker", lambda: reranker):
            result = search(request)
            self.unfiltered.add(query, self._found(result), result.latency_ms)
            confident = self._found(result, organization.rag_min_score)
            self.at_min_score.add(query, confident, result.latency_ms)
            if also_always_ten:
                self._note(self.contenders, query, result, reranker)
                with patch.object(ranking, "CONTENDER_GAP", math.inf):
                    self._note(self.always_ten, query, search(request), reranker)

    def finds_nothing(self, question: str) -> bool:
        with tenant(self._corpus.organization.pk):
            return not search(SearchRequest(question, self._corpus.audience)).hits

    def _note(
        self, reranking: Reranking, query: Query, result: SearchResult, reranker: MeteredReranker
    ) -> None:
        reranking.tally.add(query, self._found(result), reranker.spent_ms)
        reranking.passages.append(result.measured.reranked)

    def _found(self, result: SearchResult, min_score: float = 0) -> list[str]:
        return [self._ids[hit.document_id] for hit in result.hits if (hit.score or 0) >= min_score]
