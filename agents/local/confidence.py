"""How likely each passage is to be the answer, where the answer may also be none of them.

It is a multinomial logistic regression, whose weights benchmarks/local_fit.py prints.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# The least probability for an answer, for all the choices of an offer together, and for each.
SURE = 0.57
WORTH_OFFERING = 0.16
WORTH_ADDING = 0.01


class Evidence(NamedTuple):
    score: float  # the search's, as log-odds
    background: float  # the same, of the search's middling passages
    logit: float | None  # the reranker's, if it took part in the search
    missed_share: float  # of the question's words, by rarity, that the passage lacks
    heading_asked: float  # the share of the heading's words that the question has
    lacks_specific: bool  # a code, size or place of the question
    is_foreign: bool


# Each is a constant, and then a weight for each kind of evidence.
RERANKED = (0.14, 0.66, -1.09, 0.16, -3.11, 2.22, -3.3, 1.17)
NOT_RERANKED = (-0.42, 1.58, -1.81, 0.0, -3.64, 2.49, -3.84, 1.41)


def probabilities(evidence: Sequence[Evidence]) -> list[float]:
    if not evidence:
        return []
    weights = NOT_RERANKED if evidence[0].logit is None else RERANKED
    odds = np.exp(as_inputs(evidence) @ weights)
    return list(map(float, odds / (1 + odds.sum())))


def as_inputs(evidence: Sequence[Evidence]) -> np.ndarray:
    return np.array([[1, *(value or 0 for value in each)] for each in evidence], dtype=float)
