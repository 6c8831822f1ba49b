"""Picks the sentences of a passage that answer a question."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from django.utils.text import Truncator

from agents.local.passages import Passage, Sentence, name_of, read_passage
from agents.local.question import Question, phrases_in
from agents.local.rows import CELL_END, named_rows, without_look_alikes, without_parallels
from agents.local.specifics.reading import specifics_in
from agents.local.spelling import SpellingIndex
from agents.local.vectors import embed
from agents.turns import Source

QUOTE_CHARACTERS = 380
# Half a list of steps misleads, so a list may run longer.
LIST_CHARACTERS = 700
MAX_SENTENCES = 12
SPELLING_WEIGHT = 0.7
CLEAR_LEAD = 0.06
EMBEDDED_CHARACTERS = 160


@lru_cache(maxsize=128)
def quote(source: Source, query: str, focus: str = "", room: int = QUOTE_CHARACTERS) -> str:
    """The words to send, or "" if the passage is only a heading.

    `focus` is the part of the query that is new, in a follow-up. A passage that fits in `room` is
    not cut to its likeliest sentences.
    """
    passage, question, name = read_passage(source), Question.of(query, focus), name_of(source)
    # What the title settles needs no narrowing down.
    wanted = {k: v for k, v in question.specifics.items() if k not in specifics_in(name)}
    sentences = without_look_alikes(passage.sentences, wanted)
    specific = [each for each in sentences if wanted.keys() & specifics_in(each.text).keys()]
    was_narrowed = len(sentences) < len(passage.sentences)
    rows = [each for each in specific if each.is_item and was_narrowed]
    if rows := named_rows(rows or sentences, question) or rows:
        return _write(_with_the_rest_asked(rows, sentences, question, name))
    sentences = without_parallels(sentences, question)
    if len(sentences) < 2 or _length(sentences) <= room:
        return _write(sentences)
    start = _most_asked(sentences, question, name)
    if start is None:
        sentences = sentences[:MAX_SENTENCES]
        start = _best_start(replace(passage, sentences=tuple(sentences)), source.title, query)
    return _write(_around(sentences, start))


def pointed_quote(source: Source, within: str, query: str) -> str:
    """The sentences of an earlier quote that have the query's words."""
    concepts = Question.of(query).concepts
    return _write(
        [
            each
            for each in read_passage(source).sentences
            if each.text.removeprefix("- ") in within
            and any(c.is_in(phrases_in(each.text)) for c in concepts)
        ]
    )


def _with_the_rest_asked(
    rows: list[Sentence], sentences: list[Sentence], question: Question, name: str
) -> list[Sentence]:
    """A question may name a row, and yet be answered by a note under the table."""
    said = phrases_in("\n".join([name, *(row.text for row in rows)]))
    rest = [concept for concept in question.focus if not concept.is_in(said)]
    notes = [each for each in sentences if not each.is_item and rest]
    chosen = {*rows, *(notes if _length(notes) <= QUOTE_CHARACTERS else ())}
    return [
        each
        for each in sentences
        if each in chosen
        or (CELL_END not in each.text and any(c.is_in(phrases_in(each.text)) for c in rest))
    ]


def _most_asked(sentences: list[Sentence], question: Question, name: str) -> int | None:
    """The one sentence with most of what is asked beyond the heading, if there is such a one."""
    named = phrases_in(name)
    aspects = [each for each in question.focus if not each.is_in(named)]
    counts = [sum(each.is_in(phrases_in(s.text)) for each in aspects) for s in sentences]
    is_clear = counts.count(max(counts)) == 1 and 2 * max(counts) >= len(aspects)
    return counts.index(max(counts)) if is_clear else None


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
