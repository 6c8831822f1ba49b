"""Whether two questions ask the same thing.

The embedder alone cannot tell: it finds the 8-litre fryer's power more like the 12-litre's than
like its own paraphrase. So words decide, and the models judge only what those leave open.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from retrieval.encoders.local import local_embedder, local_reranker
from retrieval.language.chat_spelling import spell_out
from retrieval.language.stems import stem
from retrieval.language.stop_words import STOP_WORDS
from retrieval.questions import vocabulary
from tenants.lib.text import fold

MIN_COSINE = 0.75
# The reranker's, reading each question as a passage for the other. A question that changes a
# single word more often asks something else than one that is worded afresh.
MIN_LOGIT = 3.0
MIN_LOGIT_ONE_WORD_APART = 4.5
MIN_SPELLING_RATIO = 0.9

# What was redacted, and the number of the customer's own order, name no subject.
_PERSONAL = re.compile(
    r"\[[^\]]{1,20}\]|(?:(?<=pedido)|(?<=order)|(?<=compra)) (?:n[º°o.]{0,2} ?|#)?\d{3,}\b", re.I
)
_WORD = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
# "Pro" is a model, unless a word follows that it leads to.
_SHORT_FOR_PARA = re.compile(r"\bpro\b(?= [^\W\d]{2})")
_LEADS_TO_A_PLACE = frozenset("em no na nos nas para pra pro ate in to at from".split())  # noqa: SIM905
_DIRECTIONS = re.compile(r"(?=\b(\w+) (para|pra|por|to|into|from) (\w+))")


@dataclass(frozen=True)
class Wording:
    text: str
    subjects: dict[str, str]  # by stem, or by the first of its synonyms
    decisive: frozenset[str]  # what is asked: a price, a time, a negation
    specifics: frozenset[str]  # numbers, codes, sizes
    names: frozenset[str]  # the subjects that may be a place or a model
    directions: frozenset[tuple[str, str]]  # from one word to another

    @property
    def marks(self) -> tuple[frozenset[str], frozenset[str]]:
        """What must be the same in two wordings of one question."""
        return self.decisive, self.specifics


@lru_cache(maxsize=25_000)
def read(question: str) -> Wording:
    text = " ".join(spell_out(without_personal_numbers(question)).split())
    typed = _WORD.findall(_SHORT_FOR_PARA.sub("para ", re.sub(r"['’](?:s\b)?", "", text)))
    words = fold(" ".join(typed))
    capitalised = {fold(word) for word in typed[1:] if word[0].isupper() and not text.isupper()}
    subjects, decisive, specifics, names = {}, set(), set(), set()
    entries = _entries().findall(words)
    for before, entry, after in zip(["", *entries], entries, [*entries[1:], ""], strict=False):
        kind, meaning = _meaning(entry)
        if kind == "decisive":
            decisive.add(meaning)
        elif kind == "specific":
            specifics.add(meaning)
        elif len(entry) == 1 and (after.isdigit() or entry in capitalised) and entry not in "aeio":
            specifics.add(entry)  # of a code, or "plano B"
        elif kind == "subject":
            subjects[meaning] = entry
            if entry in capitalised or before in _LEADS_TO_A_PLACE:
                names.add(meaning)
    directions = frozenset(
        (end, start) if link == "from" else (start, end)
        for start, link, end in _DIRECTIONS.findall(words)
    )
    plain = text.lower().strip("?.! ")
    return Wording(
        plain, subjects, frozenset(decisive), frozenset(specifics), frozenset(names), directions
    )


def without_personal_numbers(question: str) -> str:
    return _PERSONAL.sub("", question)


def overlap(one: Wording, other: Wording) -> float:
    """The share of their subjects that both have. It is quick, and blind to typos."""
    everything = one.subjects.keys() | other.subjects.keys()
    return len(one.subjects.keys() & other.subjects.keys()) / max(len(everything), 1)


def name_different_things(one: Wording, other: Wording) -> bool:
    """Each has a number, a code or a size that the other lacks."""
    return bool(one.specifics - other.specifics and other.specifics - one.specifics)


def adds_words(one: Wording, other: Wording) -> bool:
    """One has all the words of the other, and what it adds names nothing."""
    shorter, longer = sorted([one, other], key=lambda wording: len(wording.subjects))
    names_more = bool(longer.names - shorter.subjects.keys())
    return one.marks == other.marks and not _leftovers(shorter, longer) and not names_more


def likeness(one: Wording, other: Wording) -> float:
    """1 for the same words in any order and spelling, less for a paraphrase, or else 0."""
    if one.text == other.text:
        return 1 if one.text else 0
    if one.marks != other.marks:
        return 0
    if any((end, start) in other.directions for start, end in one.directions):
        return 0
    ours, theirs = _leftovers(one, other), _leftovers(other, one)
    if "".join(ours.values()) == "".join(theirs.values()):  # also "water proof" and "waterproof"
        return 1 if one.subjects or one.specifics else 0
    if ours.keys() | theirs.keys() <= vocabulary.IMPLIED and not (ours and theirs):
        return 0.99 if overlap(one, other) else 0
    if ours.keys() & one.names or theirs.keys() & other.names or len(ours) == len(one.subjects):
        return 0
    # The models take "import" for "export", and "ativar" for "desativar".
    if any(a[-4:] == b[-4:] for a in ours for b in theirs):
        return 0
    is_one_word_apart = max(len(ours), len(theirs)) == 1
    return _as_models_judge(
        one, other, MIN_LOGIT_ONE_WORD_APART if is_one_word_apart else MIN_LOGIT
    )


def _as_models_judge(one: Wording, other: Wording, min_logit: float) -> float:
    cosine = float(_vector(one.text) @ _vector(other.text))
    is_alike = cosine >= MIN_COSINE and all(
        local_reranker().logits(first.text, [second.text])[0] >= min_logit
        for first, second in [(one, other), (other, one)]
    )
    return min(cosine, 0.98) if is_alike else 0


@lru_cache(maxsize=1000)
def _vector(text: str) -> NDArray[np.float32]:
    return local_embedder().embed_passages([text])[0]


def _leftovers(one: Wording, other: Wording) -> dict[str, str]:
    return {
        meaning: word
        for meaning, word in one.subjects.items()
        if meaning not in other.subjects
        and not any(_is_typo(word, theirs) for theirs in other.subjects.values())
    }


def _is_typo(word: str, other: str) -> bool:
    if word[0] != other[0] or max(len(word), len(other)) < 6:
        return False
    is_swapped = sorted(word) == sorted(other) and sum(map(str.__ne__, word, other)) == 2
    return is_swapped or SequenceMatcher(None, word, other).ratio() >= MIN_SPELLING_RATIO


def _meaning(entry: str) -> tuple[str, str]:
    if entry[0].isdigit():
        return "specific", entry.replace(",", ".")
    if entry in STOP_WORDS and entry not in _listed():
        return "framing", ""
    return _listed().get(entry) or _by_stem().get(stem(entry)) or ("subject", stem(entry))


@cache
def _listed() -> dict[str, tuple[str, str]]:
    listed = {
        word + plural: ("specific", stem(word))
        for word in vocabulary.SPECIFICS.split()
        for plural in (("", "s") if len(word) > 3 else ("",))
    }
    for kind, lines in [("decisive", vocabulary.DECISIVE), ("subject", vocabulary.SYNONYMS)]:
        for group in _groups(lines):
            listed |= dict.fromkeys(group, (kind, group[0]))
    framing = [entry for group in _groups(vocabulary.FRAMING) for entry in group]
    return listed | dict.fromkeys(framing, ("framing", ""))


@cache
def _by_stem() -> dict[str, tuple[str, str]]:
    """For the other forms of a synonym."""
    listed = _listed().items()
    return {stem(entry): meant for entry, meant in listed if meant[0] == "subject"}


def _groups(lines: str) -> Iterator[list[str]]:
    for line in lines.strip().splitlines():
        yield [entry.strip() for entry in line.split(",") if entry.strip()]


@cache
def _entries() -> re.Pattern[str]:
    phrases = sorted((entry for entry in _listed() if " " in entry), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b|\S+")
