"""Tells two different questions from one question said in several pieces."""

import re
from collections.abc import Sequence

from agents.local.burst import join
from agents.local.intents import ASKING, Remark, classify
from agents.local.vectors import embed

MAX_TOPICS = 3
# Beyond this a burst is a story or a pasted text, not a list of questions.
MAX_REMARKS = 8
SAME_TOPIC_COSINE = 0.6
MIN_HALF_WORDS = 3
MIN_HALF_SCORE = 0.5
MAX_REMARKS_TO_HALVE = 3

CONJUNCTION = re.compile(r",?\s+(?:e|and)\s+|,\s+", re.IGNORECASE)


def separate_questions(remarks: Sequence[Remark]) -> list[str]:
    """One query for each thing asked, with the fragments and background that follow it."""
    if len(remarks) > MAX_REMARKS:
        return [join(list(remarks))]
    if len(remarks) <= MAX_REMARKS_TO_HALVE:
        remarks = [half for remark in remarks for half in _halves(remark)]
    topics: list[list[Remark]] = []
    for remark in remarks:
        if not topics or (len(topics) < MAX_TOPICS and _changes_subject(topics[-1], remark)):
            topics.append([])
        topics[-1].append(remark)
    return [join(topic) for topic in topics]


def _halves(remark: Remark) -> list[Remark]:
    """Split "qual o prazo e como eu pago?" where both sides are clearly questions."""
    texts = CONJUNCTION.split(remark.text, maxsplit=1)
    if len(texts) < 2 or min(len(text.split()) for text in texts) < MIN_HALF_WORDS:
        return [remark]
    halves = classify(texts)
    both_ask = all(half.intent in ASKING and half.score >= MIN_HALF_SCORE for half in halves)
    return halves if both_ask and _changes_subject(halves[:1], halves[1]) else [remark]


def _changes_subject(topic: list[Remark], remark: Remark) -> bool:
    asked = [earlier for earlier in topic if earlier.intent in ASKING]
    if not asked or remark.intent not in ASKING:
        return False
    if asked[-1].text.endswith("?") and remark.text.endswith("?"):
        return True
    before, after = embed([asked[-1].text, remark.text])
    return float(before @ after) < SAME_TOPIC_COSINE
