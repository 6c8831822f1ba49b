"""What a customer means by a short text, learnt from the sentences in examples/."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from agents.local.classifier import Classifier
from retrieval.language.chat_spelling import spell_out
from tenants.lib.text import fold

EXAMPLES_DIR = Path(__file__).parent / "examples"
MAX_CHARACTERS = 240


class Intent(StrEnum):
    """Each value names a file of examples, whose first line describes it."""

    QUESTION = "question"
    ACTION = "action"
    INCIDENT = "incident"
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


ASKING = frozenset({Intent.QUESTION, Intent.ACTION, Intent.INCIDENT})
SEARCHABLE = ASKING | {Intent.FOLLOW_UP, Intent.DETAIL}
ESCALATING = frozenset({Intent.PERSON, Intent.ANGER})
COURTESIES = frozenset({Intent.THANKS, Intent.GOODBYE, Intent.ACKNOWLEDGEMENT, Intent.GREETING})
MIN_COURTESY = 0.7
# Below this score a text is taken for a question: the safe guess, since it ends in a cited
# answer or with a person.
MIN_SCORE = 0.4
MIN_SCORES = {
    Intent.PERSON: 0.35,  # Ignoring this wish costs more than granting it by mistake.
    Intent.ANGER: 0.45,
    Intent.INCIDENT: 0.5,
    Intent.IDENTITY: 0.55,
    Intent.ACKNOWLEDGEMENT: 0.5,  # Any unknown word is a little like "ok".
}
# With none of these words, it takes a statement and a surer score to be anger.
ANGRY_WORDS = re.compile(
    r"absurd|inaceit|palhac|incompet|pessim|horr[io]|merda|porcaria|porra|caralh|ferrar|\bcu\b"
    r"|\bput[oa]|pqp|vtnc|fdp|odi[oa]|odeio|droga de"
    r"|(?:que|um) lixo|lixo de|que saco|saco cheio"
    r"|inutil|burr[oa]|ladr[ao]"
    r"|golp|vergonh|respeito|descaso|ridicul|irrit|furios|frustr|revolt|indign|cans[ae]|aguento"
    r"|paciencia|decep|brincadeira|zoando|procon|processar|advogad|reclame aqui|safad|raiva|idiot"
    r"|enrol|unaccept|outrage|joke|terribl|worst|garbage|shit|fuck|wtf|ffs|suck|useless|stupid"
    r"|thie[fv]|scam|disgrace|shame|furious|angry|pissed|fed up|sick of|tired of|disappoint|kidding"
    r"|wasting|\bsue\b|lawyer|damn|\bhell\b|hate|😡|🤬"
)
PUTS_OFF = re.compile(
    r"(?:(?:ok|entao|mas|but|so|eu) )*(?:vou|vamos|deixa eu|let me|i'?ll|i will) "
    r"(?:pensar|ver com|conversar|decidir|analisar|pesquisar|think|check with|talk|ask my)"
    r"(?:(?!\b(?:mas|antes|qual|quanto|como|diz|saber|but|what|how|tell|know)\b)[^?])*"
)
ANGER_WITHOUT_ITS_WORDS = 0.6
ASKS = re.compile(
    r"\?|^(?:voces (?:tem|\w+[ae]m)|tem|qual|quanto|como|onde|do|does|can|is|are|what|how|where)\b"
)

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
    rows = classifier().scores([tidy(text) for text in texts])
    return [
        _choose(text, dict(zip(Intent, row.tolist(), strict=True)))
        for text, row in zip(texts, rows, strict=True)
    ]


def classifier() -> Classifier:
    with _training:
        return _train()


@cache
def _train() -> Classifier:
    labelled = [
        (text, label)
        for label, intent in enumerate(Intent)
        for text in examples_in(EXAMPLES_DIR / f"{intent}.txt")
    ]
    return Classifier([text for text, _ in labelled], [label for _, label in labelled])


def examples_in(file: Path) -> list[str]:
    lines = file.read_text(encoding="utf-8").splitlines()
    return [tidy(line) for line in lines if line and not line.startswith("#")]


def tidy(text: str) -> str:
    """Drop what varies between typists and would sway the embedder: capitals, "oiiii", "!!!"."""
    plain = spell_out(text[:MAX_CHARACTERS].lower().replace("’", "'"))
    unstretched = re.sub(r"(\D)\1{2,}", r"\1", plain)
    return " ".join(re.sub(r"[,.;:!?…]+(?=\s|$)", " ", unstretched).split())


def _choose(text: str, scores: dict[Intent, float]) -> Remark:
    best = max(scores, key=scores.__getitem__)
    intent = best if scores[best] >= MIN_SCORES.get(best, MIN_SCORE) else Intent.QUESTION
    # "Blz vlw" is a little of several courtesies, and enough of none.
    if scores[best] < MIN_SCORES.get(best, MIN_SCORE) and best in COURTESIES:
        intent = best if sum(scores[each] for each in COURTESIES) >= MIN_COURTESY else intent
    if intent in SEARCHABLE and PUTS_OFF.fullmatch(fold(spell_out(text[:MAX_CHARACTERS]))):
        intent = Intent.GOODBYE
    is_unsure_courtesy = intent in COURTESIES - {Intent.GREETING} and scores[best] < MIN_COURTESY
    if is_unsure_courtesy and text.rstrip().endswith("?"):
        intent = Intent.FOLLOW_UP
    if intent is Intent.ANGER and not _shows_anger(text, scores[intent]):
        intent = Intent.QUESTION
    if intent in SEARCHABLE and not any(map(str.isalnum, text)):
        # "???" or an emoji leaves nothing to search for.
        return Remark(text, Intent.ACKNOWLEDGEMENT, 1.0)
    return Remark(text, intent, scores[intent])


def _shows_anger(text: str, score: float) -> bool:
    plain = fold(spell_out(text[:MAX_CHARACTERS]))
    is_blunt = score >= ANGER_WITHOUT_ITS_WORDS and not ASKS.search(plain)
    return is_blunt or bool(ANGRY_WORDS.search(plain))
