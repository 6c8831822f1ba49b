"""Cuts messages into remarks, so that a greeting or an aside is judged apart from the question."""

import re
from collections.abc import Sequence
from typing import TypeVar

from agents.local.intents import ESCALATING, SEARCHABLE, Intent, Remark, classify

MAX_MESSAGE_CHARACTERS = 2000
MAX_SENTENCE_CHARACTERS = 400
MAX_SENTENCES = 20
MAX_CLAUSES = 5
MAX_PREAMBLE_WORDS = 8
RUN_ON_WORDS = 9
# Part of a sentence lacks its context, so it takes a higher score to act on it.
MIN_CLAUSE_SCORE = 0.55
SURE_SCORE = 0.7

SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|\n")
CLAUSE_END = re.compile(r"(?<=[,;])(?!\d)\s*|\s[-–—]\s")

Item = TypeVar("Item")


def read_remarks(messages: Sequence[str]) -> list[Remark]:
    """The remarks in some messages, in order. Of a flood, only both ends are read."""
    sentences = dict.fromkeys(sentence for text in messages for sentence in _sentences(text))
    wholes = classify(both_ends(list(sentences), MAX_SENTENCES))
    # Clauses multiply the work, and a long burst has little to gain from them.
    if len(wholes) > MAX_SENTENCES // 2 or sum(map(len, sentences)) > MAX_MESSAGE_CHARACTERS:
        return wholes
    return [remark for whole in wholes for remark in _take_apart(whole)]


def without_preamble(text: str) -> str:
    """Drop small talk that no comma sets apart, as in "oi bom dia qual o prazo"."""
    words = text.split()
    lengths = range(1, min(len(words), MAX_PREAMBLE_WORDS + 1))
    openings = classify([" ".join(words[:length]) for length in lengths])
    small_talk = [
        length
        for length, opening in zip(lengths, openings, strict=True)
        if opening.intent not in SEARCHABLE and opening.score >= SURE_SCORE
    ]
    return " ".join(words[max(small_talk, default=0) :])


def both_ends(items: Sequence[Item], limit: int) -> list[Item]:
    if len(items) <= limit:
        return list(items)
    return [*items[: limit // 2], *items[limit // 2 - limit :]]


def _sentences(message: str) -> list[str]:
    if len(message) > MAX_MESSAGE_CHARACTERS:
        half = MAX_MESSAGE_CHARACTERS // 2
        message = f"{message[:half]}\n{message[-half:]}"
    sentences = (" ".join(sentence.split()) for sentence in SENTENCE_END.split(message))
    return [part for sentence in sentences if sentence for part in _ends_of(sentence)]


def _ends_of(sentence: str) -> list[str]:
    if len(sentence) <= MAX_SENTENCE_CHARACTERS:
        return [sentence]
    half = MAX_SENTENCE_CHARACTERS // 2
    return [sentence[:half], sentence[-half:]]


def _take_apart(whole: Remark) -> list[Remark]:
    texts = [text for text in CLAUSE_END.split(whole.text, maxsplit=MAX_CLAUSES - 1) if text]
    if len(texts) < 2:
        return [whole, *_buried_wish(whole)]
    clauses = classify(texts)
    denied = any(clause.intent in (Intent.NO_PERSON, Intent.CALM) for clause in clauses)
    if whole.intent in ESCALATING and not denied:
        return [whole, *filter(_is_aside, clauses)]
    asides = [clause for clause in clauses if _is_aside(clause)]
    rest = [clause for clause in clauses if not _is_aside(clause)]
    if not asides:
        return [whole]
    if len(rest) > 1:
        rest = classify([" ".join(clause.text for clause in rest)])
    return [*asides, *rest]


def _buried_wish(whole: Remark) -> list[Remark]:
    """A wish for a person at either end of a run-on sentence, which drowns it out."""
    words = whole.text.split()
    if whole.intent not in SEARCHABLE or whole.score >= SURE_SCORE or len(words) < RUN_ON_WORDS:
        return []
    ends = classify([" ".join(end) for end in (words[:5], words[-5:], words[-8:])])
    if any(end.intent is Intent.NO_PERSON for end in ends):
        return []
    return [end for end in ends if end.intent is Intent.PERSON and end.score >= SURE_SCORE][-1:]


def _is_aside(clause: Remark) -> bool:
    return clause.intent not in SEARCHABLE and clause.score >= MIN_CLAUSE_SCORE
