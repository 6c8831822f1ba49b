"""Orders the candidates of a search and gives each a relevance from 0 to 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from retrieval.chunking import indexed_text
from retrieval.encoders.local import local_reranker

VECTOR_CANDIDATES = 20
KEYWORD_CANDIDATES = 20


@dataclass(frozen=True)
class Candidate:
    id: int
    document_id: int
    title: str
    text: str
    cosine: float
    keyword: float


@dataclass(frozen=True)
class Ranking:
    scored: list[tuple[Candidate, float]]
    reranked: int


def rank(
    query: str, candidates: Sequence[Candidate], *, keyword_ceiling: float, rerank: bool
) -> Ranking:
    best = max((candidate.keyword for candidate in candidates), default=0) or 1
    fused = {each: each.cosine + 0.5 * each.keyword / best for each in candidates}
    ordered = sorted(fused, key=fused.__getitem__, reverse=True)
    head = ordered[:10] if rerank and ordered else []
    odds = {each: 10 * fused[each] - (14 if head else 7) for each in ordered}
    if head:
        texts = [indexed_text(each.title, each.text) for each in head]
        for each, logit in zip(head, local_reranker().logits(query, texts), strict=True):
            odds[each] += float(logit) + 9
    ordered.sort(key=odds.__getitem__, reverse=True)
    return Ranking([(each, 1 / (1 + math.exp(-odds[each] / 2))) for each in ordered], len(head))
