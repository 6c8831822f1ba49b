"""Which tool, if any, a sentence asks for.

An admin gives a few examples, which cannot cover how people type, nor say what only sounds alike.
So kinds/ has sentences for the common requests, and for their look-alikes. A tool whose examples
are plainly of one kind learns from that kind's sentences too.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from agents.local.classifier import Classifier
from agents.local.intents import examples_in, tidy
from agents.local.vectors import embed, embed_once
from agents.tools.placeholders import PLACEHOLDER

KINDS_DIR = Path(__file__).parent / "kinds"
KINDS = sorted(file.stem for file in KINDS_DIR.glob("*.txt"))
NO_REQUEST = KINDS.index("none")
# Every code reads as this one, since its value says nothing of what is asked.
ANY_CODE = "12345"
CODE = re.compile(r"(?<![\w$#-])#?(?=(?:[a-z./-]*\d){3})\w+(?:[./-]\w+)*", re.IGNORECASE)
MIN_SCORE_TO_JOIN = 0.55
MIN_SCORE = 0.5
# A change made by mistake costs more than a look-up.
MIN_SCORE_TO_WRITE = 0.6


@dataclass(frozen=True)
class Examples:
    tool: str
    sentences: tuple[str, ...]
    writes: bool


def recognise(text: str, tools: tuple[Examples, ...]) -> str | None:
    scores = _classifier_for(tools).scores([_masked(text)])[0]
    best = int(np.argmax(scores))
    if best < len(KINDS):
        return None
    tool = tools[best - len(KINDS)]
    return tool.tool if scores[best] >= (MIN_SCORE_TO_WRITE if tool.writes else MIN_SCORE) else None


def _masked(text: str) -> str:
    return tidy(CODE.sub(ANY_CODE, PLACEHOLDER.sub(ANY_CODE, text)))


@cache
def _shipped() -> tuple[list[str], list[int]]:
    labelled = [
        (text, label)
        for label, kind in enumerate(KINDS)
        for text in examples_in(KINDS_DIR / f"{kind}.txt")
    ]
    return [text for text, _label in labelled], [label for _text, label in labelled]


@cache
def _kinds() -> Classifier:
    return Classifier(*_shipped())


@lru_cache(maxsize=8)
def _classifier_for(tools: tuple[Examples, ...]) -> Classifier:
    """Its labels are the kinds, and then the tools."""
    texts, labels = _shipped()
    own = {len(KINDS) + n: [*map(_masked, tool.sentences)] for n, tool in enumerate(tools)}
    joined = _kinds_joined(own)
    added = [text for sentences in own.values() for text in sentences]
    vectors = np.vstack([embed_once(texts), embed(added)])
    labels = [joined.get(label, label) for label in labels]
    labels += [label for label, sentences in own.items() for _text in sentences]
    return Classifier(texts + added, labels, vectors)


def _kinds_joined(own: dict[int, list[str]]) -> dict[int, int]:
    """Each kind goes to the tool that is most like it, if that one is like it enough."""
    likeness = [
        (float(scores.max()), int(scores.argmax()), label)
        for label, sentences in own.items()
        for scores in [_kinds().scores(sentences).mean(axis=0)]
    ]
    return {
        kind: label
        for score, kind, label in sorted(likeness)
        if score >= MIN_SCORE_TO_JOIN and kind != NO_REQUEST
    }
