"""BM25, split so that a database can add it up: the sum of boost × idf × weight over terms."""

import math
import re
from collections import Counter

from retrieval.language.stems import stem
from retrieval.language.stop_words import STOP_WORDS
from tenants.lib.text import fold

MAX_TERM_LENGTH = 64

_SATURATION = 1.2
_LENGTH_PENALTY = 0.75
# A constant, so that indexing a document never changes the weights of another.
_AVERAGE_WORDS = 50

_TOKEN = re.compile(r"[^\W_]+(?:[-_./][^\W_]+)*")
_PART = re.compile(r"[^\W\d_]+|\d+")


def passage_weights(text: str) -> dict[str, float]:
    """Each term's weight, from 0 to 1: it grows with repetition and shrinks with length."""
    terms = terms_in_order(text)
    damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(terms) / _AVERAGE_WORDS)
    return {term: count / (count + damping) for term, count in Counter(terms).items()}


def query_terms(query: str) -> dict[str, float]:
    return dict.fromkeys(terms_in_order(query), 1.0)


def terms_in_order(text: str) -> list[str]:
    return [stem(word) for word in _words(text)]


def idf(passages_with_term: int, passages: int) -> float:
    without_term = max(passages - passages_with_term, 0)
    return math.log(1 + (without_term + 0.5) / (passages_with_term + 0.5))


def _words(text: str) -> list[str]:
    words = []
    for token in _TOKEN.findall(fold(text)):
        parts = _PART.findall(token)
        words += [part for part in parts if part not in STOP_WORDS]
        if len(parts) > 1 and any(map(str.isdigit, parts)):
            # A code also counts whole, however it is punctuated: SKU-9201, sku9201.
            words.append("".join(parts))
    return [word[:MAX_TERM_LENGTH] for word in words]
