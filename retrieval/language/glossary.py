"""Other words for the same thing, in either language, from glossary.txt."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from retrieval.language.terms import terms_in_order

Phrase = tuple[str, ...]  # one or two terms


@dataclass(frozen=True)
class Concept:
    """Something that a text names: its own terms for it, and the others that would do."""

    terms: Phrase
    synonyms: frozenset[Phrase] = frozenset()
    is_trouble: bool = False

    def is_in(self, phrases: set[Phrase]) -> bool:
        return all((term,) in phrases for term in self.terms) or bool(self.synonyms & phrases)


def concepts_of(text: str) -> list[Concept]:
    terms, known = terms_in_order(text), _glossary()
    concepts = []
    while terms:
        phrase = tuple(terms[:2]) if tuple(terms[:2]) in known else (terms[0],)
        concepts.append(known.get(phrase) or Concept(phrase))
        del terms[: len(phrase)]
    return list(dict.fromkeys(concepts))


def phrases_of(terms: Sequence[str]) -> set[Phrase]:
    return {*((term,) for term in terms), *pairwise(terms)}


@cache
def _glossary() -> dict[Phrase, Concept]:
    synonyms: dict[Phrase, set[Phrase]] = defaultdict(set)
    troubles: set[Phrase] = set()
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            group = {tuple(terms_in_order(entry)) for entry in line.split(",")} - {()}
            troubles |= group if line.startswith("!") else set()
            for phrase in group:
                synonyms[phrase] |= group - {phrase}
    return {
        phrase: Concept(phrase, frozenset(others), phrase in troubles)
        for phrase, others in synonyms.items()
    }
