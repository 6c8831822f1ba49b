"""Narrows a passage to the rows and sentences about the thing that was named."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from agents.local.passages import Sentence
from agents.local.question import Question, phrases_in
from agents.local.specifics.matching import closeness
from agents.local.specifics.reading import Span, Specifics, specifics_in
from retrieval.language.glossary import Concept, Phrase
from retrieval.language.terms import terms_in_order

# What a row is about: "- Nordeste: 5 dias", or "Região: Nordeste | Prazo: 5 dias".
ROW_NAME = re.compile(r"[^|:]+:([^|]+)\||([^|:]{1,40})[:|]")
CELL_END = " | "
DIGITS = re.compile(r"\d[\d.,]*(?: (?:dia|m[eê]s|ano|hora|day|month|year|hour)\w*)?")
PARALLEL_OVERLAP = 0.45
# "Filters" finds "filtros", and a typo its word.
SIMILAR_SPELLING = 0.82


def without_look_alikes(sentences: Sequence[Sentence], wanted: Specifics) -> list[Sentence]:
    """Drops what is said of another code, size or place, if the wanted one is there too."""
    kept = list(sentences)
    for kind, values in wanted.items():
        subjects = _subjects(kept, kind)
        kept = [kept[index] for index in _closest(kind, values, subjects)]
        kept = [_with_wanted_columns(row, kind, values) for row in kept]
    return kept


def named_rows(sentences: Sequence[Sentence], question: Question) -> list[Sentence]:
    """The rows that the question names, such as one region in a list of delivery times."""
    names = {
        sentence: (name[1] or name[2]).partition("(")[0]
        for sentence in sentences
        if sentence.is_item and (name := ROW_NAME.match(sentence.text))
    }
    return _named_by(question.focus, names) or _named_by(question.concepts, names)


def without_parallels(sentences: Sequence[Sentence], question: Question) -> list[Sentence]:
    """Of sentences that say the same of different things, keeps those that the question names."""
    terms = {each: set(terms_in_order(DIGITS.sub(" 0 ", each.text))) for each in sentences}
    figures = [each for each in sentences if DIGITS.search(each.text)]

    def is_beaten(one: Sentence, other: Sentence) -> bool:
        if len(terms[one] & terms[other]) < PARALLEL_OVERLAP * len(terms[one] | terms[other]):
            return False
        return question.prefers(phrases_in(other.text), phrases_in(one.text))

    beaten = {one for one in figures for other in figures if is_beaten(one, other)}
    return [each for each in sentences if each not in beaten]


def _subjects(sentences: Sequence[Sentence], kind: str) -> list[Specifics]:
    """A sentence that names nothing goes on about what the one before it named."""
    subjects: list[Specifics] = []
    for sentence in sentences:
        own = specifics_in(sentence.text)
        subjects.append(
            own if kind in own or sentence.starts_line or not subjects else subjects[-1]
        )
    return subjects


def _closest(kind: str, values: set[str | Span], subjects: Sequence[Specifics]) -> list[int]:
    """The places of those nearest to each value, and of those that name none of the kind."""
    nearest = set()
    for value in values:
        scores = [closeness(kind, value, subject) for subject in subjects]
        nearest |= {place for place, score in enumerate(scores) if score == max(scores) > 0}
    return [
        place
        for place, subject in enumerate(subjects)
        if place in nearest or kind not in subject or not nearest
    ]


def _with_wanted_columns(row: Sentence, kind: str, values: set[str | Span]) -> Sentence:
    """For a table that has a column for each model."""
    cells = row.text.split(CELL_END)
    headers = [specifics_in(cell.rpartition(": ")[0]) for cell in cells]
    return replace(row, text=CELL_END.join(cells[at] for at in _closest(kind, values, headers)))


def _named_by(concepts: Sequence[Concept], names: dict[Sentence, str]) -> list[Sentence]:
    asked = [term for each in concepts for term in each.terms if len(term) > 4 and term.isalpha()]
    held = {row: phrases_in(name) | _spelt_like(name, asked) for row, name in names.items()}
    telling = [each for each in concepts if not all(map(each.is_in, held.values()))]
    met = {row: {each for each in telling if each.is_in(held[row])} for row in names}
    whole = {row for row in names if len(met[row]) >= len(set(terms_in_order(names[row])))}

    def is_beaten(row: Sentence) -> bool:
        # "Sul" means that row, and not "Rio Grande do Sul".
        return any(
            met[row] < met[other]
            or (met[row] == met[other] and other in whole and row not in whole)
            for other in names
        )

    return [row for row in names if met[row] and not is_beaten(row)]


def _spelt_like(name: str, asked: list[str]) -> set[Phrase]:
    terms = terms_in_order(name)
    return {(term,) for term in asked if get_close_matches(term, terms, 1, SIMILAR_SPELLING)}
