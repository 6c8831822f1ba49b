"""Orders the candidates of a search and gives each a relevance from 0 to 1."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from retrieval.chunking import indexed_text
from retrieval.encoders.local import local_reranker
from retrieval.language.terms import passage_weights, terms_in_order

VECTOR_CANDIDATES = 20
KEYWORD_CANDIDATES = 20

# A passage whose merit is this far behind the leader's is not reranked. At infinity, ten are.
# Fitted: about four are read, and the right passage comes first as often as with ten.
CONTENDER_GAP = 0.2
_MOST_RERANKED = 10

# Merit is in units of cosine. Fitted to put the right passage first on four public question sets.
_PER_COVERAGE = 0.8
_PER_PHRASE = 0.35
_PER_OPENING = 0.14
_PER_LOGIT = 0.05
_OPENING_WORDS = 25

# Fitted to part answerable questions from off-topic ones, in large and in tiny knowledge bases.
_RELEVANT_MERIT = 0.55
_NEUTRAL_LOGIT = -3.5
# What _RELEVANT_MERIT scores: the default minimum score.
_RELEVANT_SCORE = 0.7
# Gentle enough that good passages do not all round to 1.
_LOG_ODDS_PER_MERIT = 5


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
    logits: dict[int, float] = field(default_factory=dict)  # of those reranked, by their ids


@dataclass(frozen=True)
class _Match:
    """What is known of a candidate before the reranker reads it."""

    candidate: Candidate
    text: str
    merit: float
    has_every_term: bool


def rank(
    query: str,
    candidates: Sequence[Candidate],
    *,
    keyword_ceiling: float,
    rerank: bool,
    stand_ins: Mapping[str, str] | None = None,
) -> Ranking:
    """Best first. A `keyword_ceiling` of 0 says that there is no keyword index."""
    terms = [(stand_ins or {}).get(term, term) for term in terms_in_order(query)]
    matches = [_match(terms, candidate, keyword_ceiling) for candidate in candidates]
    matches.sort(key=lambda match: match.merit, reverse=True)
    read = _read_contenders(query, matches) if rerank and matches else []
    # An unread passage gains nothing from the reranker, nor overtakes one that it marked down.
    unread = [min([*read, _NEUTRAL_LOGIT])] * (len(matches) - len(read))
    scored = [
        (match.candidate, _score(match, logit))
        for match, logit in zip(matches, read + unread, strict=True)
    ]
    logits = {match.candidate.id: logit for match, logit in zip(matches, read, strict=False)}
    return Ranking(sorted(scored, key=lambda pair: pair[1], reverse=True), len(read), logits)


def _match(terms: list[str], candidate: Candidate, keyword_ceiling: float) -> _Match:
    text = indexed_text(candidate.title, candidate.text)
    if not terms:
        return _Match(candidate, text, candidate.cosine, has_every_term=False)
    asked, held = set(terms), terms_in_order(text)
    coverage = candidate.keyword / keyword_ceiling if keyword_ceiling else _coverage(asked, text)
    # BM25 is blind to word order, and to whether a word is in the heading.
    # Quantities such as "3 dias" recur by chance, so they are not phrases.
    phrases = {pair for pair in pairwise(terms) if not pair[0].isdigit()}
    shared = len(phrases.intersection(pairwise(held))) / max(len(phrases), 1)
    opening = " ".join(text.partition("\n")[0].split()[:_OPENING_WORDS])
    merit = (
        candidate.cosine
        + _PER_COVERAGE * coverage
        # The root lets one telling phrase count in a chatty question.
        + _PER_PHRASE * math.sqrt(shared)
        + _PER_OPENING * len(asked.intersection(terms_in_order(opening))) / len(asked)
    )
    return _Match(candidate, text, merit, has_every_term=asked.issubset(held))


def _coverage(asked: set[str], text: str) -> float:
    """BM25's share of its ceiling if all terms were equally rare."""
    weights = passage_weights(text)
    return fmean(weights.get(term, 0) for term in asked)


def _read_contenders(query: str, matches: list[_Match]) -> list[float]:
    floor = matches[0].merit - CONTENDER_GAP
    texts = [match.text for match in matches[:_MOST_RERANKED] if match.merit >= floor]
    return [float(logit) for logit in local_reranker().logits(query, texts)]


def _score(match: _Match, logit: float) -> float:
    margin = match.merit + _PER_LOGIT * (logit - _NEUTRAL_LOGIT) - _RELEVANT_MERIT
    odds = _RELEVANT_SCORE / (1 - _RELEVANT_SCORE) * math.exp(_LOG_ODDS_PER_MERIT * margin)
    score = odds / (1 + odds)
    if match.has_every_term:
        # Neither model makes sense of a lone word or a code. The fraction keeps these in order.
        return max(score, _RELEVANT_SCORE + score / 20)
    return score
