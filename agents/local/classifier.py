"""A small text classifier: kernel ridge regression over labelled example sentences."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agents.local.spelling import SpellingIndex
from agents.local.vectors import Vectors, embed, embed_once

MEANING_SHARE = 0.65
MEANING_SHARPNESS = 4.0
PAIR_SHARE = 0.5
RIDGE = 0.04


class Classifier:
    """Scores each label from about 0 to 1. A text unlike every example scores low on all."""

    def __init__(self, examples: Sequence[str], labels: Sequence[int]) -> None:
        self._vectors = embed_once(examples)
        self._spelling = SpellingIndex(examples)
        likeness = self._likeness(examples, self._vectors)
        targets = np.eye(max(labels) + 1)[list(labels)]
        self._weights = np.linalg.solve(likeness + RIDGE * np.eye(len(examples)), targets)

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """One row for each text, one column for each label."""
        return self._likeness(texts, embed(texts)) @ self._weights

    def _likeness(self, texts: Sequence[str], vectors: Vectors) -> NDArray[np.float64]:
        meaning = np.exp(MEANING_SHARPNESS * (vectors @ self._vectors.T - 1))
        spelling = np.array([self._spelling.similarities(text) for text in texts])
        # The square sees features in pairs: "não" reverses "atendente" but not "robô".
        spelling = (1 - PAIR_SHARE) * spelling + PAIR_SHARE * spelling**2
        return MEANING_SHARE * meaning + (1 - MEANING_SHARE) * spelling
