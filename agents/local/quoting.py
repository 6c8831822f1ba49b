"""Picks the sentences of a passage that answer a question."""

import re
from collections.abc import Sequence

import numpy as np
from django.utils.text import Truncator

from agents.local.passages import Passage, Sentence, read_passage
from agents.local.spelling import SpellingIndex, plain_words
from agents.local.vectors import embed
from agents.turns import Source

QUOTE_CHARACTERS = 380
# Half a list of steps misleads, so a list may run longer.
LIST_CHARACTERS = 700
MAX_SENTENCES = 12
SPELLING_WEIGHT = 0.7
CLEAR_LEAD = 0.06
EMBEDDED_CHARACTERS = 160

# What a row is about: "- Nordeste: 5 dias", or "Região: Nordeste | Prazo: 5 dias".
ROW_NAME = re.compile(r"[^|:]+:([^|]+)\||([^|:]{1,40})[:|]")


def quote(source: Source, query: str, focus: str = "") -> str:
    """The words to send, or "" if the passage is only a heading.

    `focus` is the part of the query that is new, in a follow-up.
    """
    passage = read_passage(source)
    if rows := _named_rows(passage.sentences, focus) or _named_rows(passage.sentences, query):
        return _write(rows)
    sentences = passage.sentences[:MAX_SENTENCES]
    if len(sentences) < 2 or _length(sentences) <= QUOTE_CHARACTERS:
        return _write(sentences)
    return _write(_around(sentences, _best_start(passage, source.title, query)))


def _named_rows(sentences: Sequence[Sentence], query: str) -> list[Sentence]:
    """The rows that the query names, such as one region in a list of delivery times."""
    rows = {
        sentence: set(plain_words((name[1] or name[2]).partition("(")[0]))
        for sentence in sentences
        if sentence.is_item and (name := ROW_NAME.match(sentence.text))
    }
    asked = set(plain_words(query)) - {"0"}
    return [row for row, name in rows.items() if name and name <= asked] if len(rows) > 1 else []


def _best_start(passage: Passage, title: str, query: str) -> int:
    """The sentence most like the query, or the first when the query repeats the heading."""
    texts = [passage.heading or title, *(s.text for s in passage.sentences[:MAX_SENTENCES])]
    likeness = SpellingIndex(texts).similarities(query)
    runner_up, best = np.sort(likeness)[-2:]
    # Embedding a passage is the slowest thing here, so it only settles close calls.
    if best - runner_up < CLEAR_LEAD:
        vectors = embed([text[:EMBEDDED_CHARACTERS] for text in (query, *texts)])
        likeness = vectors[1:] @ vectors[0] + SPELLING_WEIGHT * likeness
    return max(int(np.argmax(likeness)) - 1, 0)


def _around(sentences: Sequence[Sentence], best: int) -> Sequence[Sentence]:
    """Grow the quote forwards, where conditions and steps follow, then backwards."""
    start, end = best, best + 1
    while end < len(sentences) and _fits(sentences[start : end + 1], sentences[end]):
        end += 1
    while start > 0 and _fits(sentences[start - 1 : end], sentences[start]):
        start -= 1
    return sentences[start:end]


def _fits(sentences: Sequence[Sentence], joint: Sentence) -> bool:
    # A question or a lead-in says nothing without the sentence after it.
    leads_in = sentences[-1] is joint and sentences[-2].text.endswith((":", "?"))
    return _length(sentences) <= (
        LIST_CHARACTERS if joint.is_item or leads_in else QUOTE_CHARACTERS
    )


def _length(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.text) + 1 for sentence in sentences)


def _write(sentences: Sequence[Sentence]) -> str:
    text = "".join(("\n" if s.starts_line else " ") + s.text for s in sentences).strip()
    if len(sentences) == 1:
        text = text.removeprefix("- ")
    return Truncator(text).chars(LIST_CHARACTERS, truncate="…")
