"""`bm25s` alone, told each set's language for its stemmer and stop words."""

import logging
from collections.abc import Sequence

import bm25s
import Stemmer

from retrieval.checks.evaluation import PASSAGES

# It turns its own debug messages on when imported.
logging.getLogger("bm25s").setLevel(logging.WARNING)


class Bm25:
    def __init__(self, ids: Sequence[str], texts: list[str], language: str) -> None:
        self._ids = ids
        self._options = {
            "stopwords": language,
            "stemmer": Stemmer.Stemmer(language),
            "show_progress": False,
        }
        self._index = bm25s.BM25()
        self._index.index(bm25s.tokenize(texts, **self._options), show_progress=False)

    def __call__(self, question: str) -> list[str]:
        tokens = bm25s.tokenize([question], **self._options)
        found, _scores = self._index.retrieve(tokens, k=PASSAGES, show_progress=False)
        return [self._ids[index] for index in found[0]]
