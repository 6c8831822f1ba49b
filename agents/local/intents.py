"""What a customer means by a short text, learnt from the sentences in examples/."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from agents.local.classifier import Classifier

EXAMPLES_DIR = Path(__file__).parent / "examples"
MAX_CHARACTERS = 240


class Intent(StrEnum):
    """Each value names a file of examples, whose first line describes it."""

    QUESTION = "question"
    ACTION = "action"
    FOLLOW_UP = "follow_up"
    DETAIL = "detail"
    PERSON = "person"
    ANGER = "anger"
    NOT_HELPED = "not_helped"
    NO_PERSON = "no_person"
    CALM = "calm"
    IDENTITY = "identity"
    GREETING = "greeting"
    LEAD_IN = "lead_in"
    THANKS = "thanks"
    GOODBYE = "goodbye"
    ACKNOWLEDGEMENT = "acknowledgement"


ASKING = frozenset({Intent.QUESTION, Intent.ACTION})
SEARCHABLE = ASKING | {Intent.FOLLOW_UP, Intent.DETAIL}
ESCALATING = frozenset({Intent.PERSON, Intent.ANGER})
# Below this score a text is taken for a question: the safe guess, since it ends in a cited
# answer or with a person.
MIN_SCORE = 0.4
MIN_SCORES = {
    Intent.PERSON: 0.35,  # Ignoring this wish costs more than granting it by mistake.
    Intent.ANGER: 0.45,
    Intent.ACKNOWLEDGEMENT: 0.5,  # Any unknown word is a little like "ok".
}

_training = threading.Lock()


@dataclass(frozen=True)
class Remark:
    """A stretch of the customer's words and what they mean by it."""

    text: str
    intent: Intent
    score: float


def classify(texts: Sequence[str]) -> list[Remark]:
    if not texts:
        return []
    rows = classifier().scores([_tidy(text) for text in texts])
    return [
        _choose(text, dict(zip(Intent, row.tolist(), strict=True)))
        for text, row in zip(texts, rows, strict=True)
    ]


def classifier() -> Classifier:
    with _training:
        return _train()


@cache
def _train() -> Classifier:
    labelled = [(text, label) for label, intent in enumerate(Intent) for text in _examples(intent)]
    return Classifier([text for text, _ in labelled], [label for _, label in labelled])


def _examples(intent: Intent) -> list[str]:
    lines = (EXAMPLES_DIR / f"{intent}.txt").read_text(encoding="utf-8").splitlines()
    return [_tidy(line) for line in lines if line and not line.startswith("#")]


def _tidy(text: str) -> str:
    """Drop what varies between typists and would sway the embedder: capitals, "oiiii", "!!!"."""
    unstretched = re.sub(r"(\D)\1{2,}", r"\1", text[:MAX_CHARACTERS].lower().replace("’", "'"))
    return " ".join(re.sub(r"[,.;:!?…]+(?=\s|$)", " ", unstretched).split())


def _choose(text: str, scores: dict[Intent, float]) -> Remark:
    best = max(scores, key=scores.__getitem__)
    intent = best if scores[best] >= MIN_SCORES.get(best, MIN_SCORE) else Intent.QUESTION
    if intent in SEARCHABLE and not any(map(str.isalnum, text)):
        # "???" or an emoji leaves nothing to search for.
        return Remark(text, Intent.ACKNOWLEDGEMENT, 1.0)
    return Remark(text, intent, scores[intent])
