"""Which tool, if any, a sentence asks for.

An admin gives a few examples, which cannot cover how people type, nor say what only sounds alike.
So kinds/ has sentences for the common requests, and for their look-alikes. A tool whose examples
are plainly of one kind answers to that whole kind. Any other has only its examples to go by.
"""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from agents.local.classifier import Classifier
from agents.local.intents import examples_in, tidy
from agents.local.requests import cues
from agents.local.vectors import Vectors, embed
from agents.tools.placeholders import PLACEHOLDER

KINDS_DIR = Path(__file__).parent / "kinds"
KINDS = sorted(file.stem for file in KINDS_DIR.glob("*.txt"))
NO_REQUEST = KINDS.index("none")
CODE = re.compile(r"(?<![\w$#-])#?(?=(?:[a-z./-]*\d){3})\w+(?:[./-]\w+)*", re.IGNORECASE)
CUES_SHARE = 0.4
MEANING_SHARE = 0.6
# What a tool's examples need, on average, to be of a kind.
MIN_SCORE_TO_JOIN = 0.35
MIN_NEARNESS_TO_JOIN = 0.65
# A kind's score, or the nearness to an example. A change made by mistake costs more.
MIN_TO_LOOK_UP = 0.52
MIN_TO_WRITE = 0.62
# An admin's example counts although one of ours is this much nearer: we have many more.
HEAD_START = 0.1
NEARLY_THE_SAME = 0.9

Scores = NDArray[np.float64]

_training = threading.Lock()


@dataclass(frozen=True)
class Examples:
    tool: str
    sentences: tuple[str, ...]
    writes: bool


class Kinds(Classifier):
    def __init__(self, examples: list[str], labels: list[int]) -> None:
        self.labels, self._cues = np.array(labels), cues.cues_in(examples)
        super().__init__(examples, labels)

    def nearness_to_ours(self, text: str, vector: Vectors) -> Scores:
        return _mixed(self._vectors @ vector, self._spelling.similarities(text))

    def nearness_to(self, others: Sequence[str], text: str, vector: Vectors) -> Scores:
        spelling = np.array([self._spelling.between(text, other) for other in others])
        return _mixed(_embedded(tuple(others)) @ vector, spelling)

    def _likeness(self, texts: Sequence[str], vectors: Vectors) -> Scores:
        by_cues = cues.likeness(cues.cues_in(texts), self._cues)
        return (1 - CUES_SHARE) * super()._likeness(texts, vectors) + CUES_SHARE * by_cues


def recognise(text: str, tools: Sequence[Examples]) -> str | None:
    text = _masked(text)
    kinds, (vector,) = _kinds(), embed([text])
    scores, to_ours = kinds.scores([text])[0], kinds.nearness_to_ours(text, vector).max()
    best_kind = int(scores.argmax())
    fitting = []
    for tool in tools:
        sentences = tuple(map(_masked, tool.sentences))
        kind, nearness = _kind_of(sentences), kinds.nearness_to(sentences, text, vector).max()
        if kind is None:
            score = nearness if nearness + HEAD_START >= to_ours else 0
        else:
            score = scores[kind] if kind == best_kind else 0
        is_ruled_out = tool.writes and cues.rules_out_a_change(text)
        is_enough = score >= (MIN_TO_WRITE if tool.writes else MIN_TO_LOOK_UP)
        if (is_enough or nearness >= NEARLY_THE_SAME) and not is_ruled_out:
            fitting.append((nearness, tool.tool))
    return max(fitting)[1] if fitting else None


def _masked(text: str) -> str:
    return tidy(CODE.sub(cues.ANY_CODE, PLACEHOLDER.sub(cues.ANY_CODE, text)))


def _mixed(meaning: Vectors, spelling: Scores) -> Scores:
    return MEANING_SHARE * meaning + (1 - MEANING_SHARE) * spelling


def _kinds() -> Kinds:
    with _training:
        return _train()


@cache
def _train() -> Kinds:
    labelled = [
        (text, label)
        for label, kind in enumerate(KINDS)
        for text in examples_in(KINDS_DIR / f"{kind}.txt")
    ]
    return Kinds([text for text, _label in labelled], [label for _text, label in labelled])


@lru_cache(maxsize=256)
def _embedded(sentences: tuple[str, ...]) -> Vectors:
    return embed(sentences)


@lru_cache(maxsize=256)
def _kind_of(sentences: tuple[str, ...]) -> int | None:
    kinds = _kinds()
    scores = kinds.scores(sentences).mean(axis=0)
    scores[NO_REQUEST] = 0
    kind = int(scores.argmax())
    nearness = [
        kinds.nearness_to_ours(text, vector)[kinds.labels == kind].max()
        for text, vector in zip(sentences, _embedded(sentences), strict=True)
    ]
    is_plain = scores[kind] >= MIN_SCORE_TO_JOIN and np.mean(nearness) >= MIN_NEARNESS_TO_JOIN
    return kind if is_plain else None
