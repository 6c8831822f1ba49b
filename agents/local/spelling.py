"""Similarity by spelling and word order, which sees the typos and negations embeddings blur."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tenants.lib.text import fold


def plain_words(text: str) -> list[str]:
    """Lower-case words and emoji, without accents, apostrophes or the value of numbers."""
    plain = re.sub("[\ufe0f'’]", "", fold(text))
    return re.findall(r"\w+|[\u2600-\u27bf\U0001f300-\U0001faff]", re.sub(r"\d+", "0", plain))


def _word_features(text: str) -> set[str]:
    words = plain_words(text)
    return {*words, *(f"{first} {second}" for first, second in pairwise(["^", *words, "$"]))}


def _letter_features(text: str) -> set[str]:
    padded = [f"<{word}>" for word in plain_words(text)]
    return {f"#{word[start : start + 3]}" for word in padded for start in range(len(word) - 2)}


class SpellingIndex:
    """Cosine similarity of a text to fixed examples, over words, word pairs and letter triples."""

    def __init__(self, examples: Sequence[str]) -> None:
        self._size = len(examples)
        holders: dict[str, list[int]] = defaultdict(list)
        for row, example in enumerate(examples):
            for feature in _word_features(example) | _letter_features(example):
                holders[feature].append(row)
        self._holders = {feature: np.array(rows) for feature, rows in holders.items()}
        self._norms = np.array([math.hypot(*self._weights(text).values()) for text in examples])

    def similarities(self, text: str) -> NDArray[np.float64]:
        weights = self._weights(text)
        products = np.zeros(self._size)
        for feature, weight in weights.items():
            if feature in self._holders:
                products[self._holders[feature]] += weight**2
        return products / np.maximum(self._norms * math.hypot(*weights.values()), 1e-9)

    def between(self, one: str, other: str) -> float:
        """For two texts that need not be among the examples, which only say what is rare."""
        ours, theirs = self._weights(one), self._weights(other)
        product = sum(weight**2 for feature, weight in ours.items() if feature in theirs)
        return product / max(math.hypot(*ours.values()) * math.hypot(*theirs.values()), 1e-9)

    def _weights(self, text: str) -> dict[str, float]:
        # A word has several triples, so each counts for less.
        letters = {feature: 0.7 * self._rarity(feature) for feature in _letter_features(text)}
        return letters | {feature: self._rarity(feature) for feature in _word_features(text)}

    def _rarity(self, feature: str) -> float:
        return math.log(1 + self._size / (3 + len(self._holders.get(feature, ()))))
