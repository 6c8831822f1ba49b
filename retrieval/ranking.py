"""Orders the candidates of a search and gives each a relevance from 0 to 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from retrieval.chunking import indexed_text
from retrieval.encoders.local import local_reranker

VECTOR_CANDIDATES = 20
KEYWORD_CANDIDATES = 20

_KEYWORD_SHARE = 0.5
_FUSED_TO_LOGIT = 10
_MOST_RERANKED = 10
# A passage this far behind the leader is not read; with no rival left, only the leader is.
_CONTENDER_GAP = 0.25
# The share of the ceiling earned by a full passage that holds each of the query's terms once.
_FULL_MATCH = 0.4

# Log-odds of relevance. Set by judgement and checked on small examples, not fitted.
_BIAS, _PER_COSINE, _PER_COVERAGE = -3.5, 7.0, 4.5
_PER_LOGIT, _NEUTRAL_LOGIT = 0.35, -4.0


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
    if not candidates:
        return Ranking([], 0)
    best_keyword = max(each.keyword for each in candidates) or 1
    merit = {
        each: each.cosine + _KEYWORD_SHARE * each.keyword / best_keyword for each in candidates
    }
    ordered = sorted(merit, key=merit.__getitem__, reverse=True)
    logits = _read_contenders(query, ordered, merit) if rerank else {}
    ordered[: len(logits)] = sorted(
        logits, key=lambda each: logits[each] + _FUSED_TO_LOGIT * merit[each], reverse=True
    )
    # An unread passage is credited with no more than the weakest that was read.
    unread = min([*logits.values(), _NEUTRAL_LOGIT])
    relevances = [_relevance(each, keyword_ceiling, logits.get(each, unread)) for each in ordered]
    scores = sorted(relevances, reverse=True)
    return Ranking(list(zip(ordered, scores, strict=True)), len(logits))


def _read_contenders(
    query: str, ordered: list[Candidate], merit: dict[Candidate, float]
) -> dict[Candidate, float]:
    floor = merit[ordered[0]] - _CONTENDER_GAP
    contenders = [each for each in ordered[:_MOST_RERANKED] if merit[each] >= floor]
    texts = [indexed_text(each.title, each.text) for each in contenders]
    return dict(zip(contenders, local_reranker().logits(query, texts).tolist(), strict=True))


def _relevance(candidate: Candidate, keyword_ceiling: float, logit: float) -> float:
    coverage = min(1, candidate.keyword / (_FULL_MATCH * keyword_ceiling or 1))
    odds = _BIAS + _PER_COSINE * candidate.cosine + _PER_COVERAGE * coverage
    return 1 / (1 + math.exp(-odds - _PER_LOGIT * (logit - _NEUTRAL_LOGIT)))
