"""The passages that might answer a question, each with its quote and how likely it is right."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.local.choice import LANGUAGE_ALLOWANCE
from agents.local.confidence import Evidence, probabilities
from agents.local.evidence import Reading, evidence_for, fit_of, is_exact, names_the_same
from agents.local.passages import read_passage
from agents.local.question import Question, phrases_in
from agents.local.quoting import LIST_CHARACTERS, quote
from agents.local.specifics.matching import Fit
from agents.turns import Found, Source
from retrieval.language.glossary import Concept, Phrase

LOOK_ALIKE_OVERLAP = 0.33


@dataclass(frozen=True)
class Candidate:
    source: Source
    evidence: Evidence
    probability: float
    is_exact: bool  # see `is_exact`
    query: str
    focus: str = ""
    # In place of the usual quote.
    words: str = ""

    @property
    def quote(self) -> str:
        """Worked out when it is wanted, since that may take the embedder."""
        return self.words or quote(self.source, self.query, self.focus)

    @property
    def full_quote(self) -> str:
        """For a pick, since which of its sentences answers is in doubt too."""
        return self.words or quote(self.source, self.query, self.focus, LIST_CHARACTERS)


def candidates_for(found: Found, query: str, focus: str, language: str) -> list[Candidate]:
    """Likeliest first. `query` is as typed, and `focus` its new part in a follow-up."""
    question = Question.of(query, focus)
    sources = [each for each in (*found.sources, *found.runners_up) if read_passage(each).sentences]
    read = [Reading.of(source, language) for source in sources]
    # An admin has said which document answers such a question.
    if taught := [each for each in read if each.source.matched_question]:
        evidence = evidence_for(taught[0], question, found)
        return [Candidate(taught[0].source, evidence, 1, True, query, focus)]
    # With no passage about the thing named, its look-alikes keep their chances from the others.
    fitting = [each for each in read if fit_of(each, question) != Fit.OTHER]
    is_missing = fitting != read and not any(names_the_same(each, question) for each in read)
    read = read if is_missing else fitting
    read = [each for each in read if not any(_outmatches(other, each, question) for other in read)]
    read = [each for each in read if not _has_equal_at_home(each, read, found)]
    shown = [evidence_for(each, question, found) for each in read]
    candidates = []
    for each, evidence, chance in zip(read, shown, probabilities(shown), strict=True):
        if fit_of(each, question) != Fit.OTHER:
            is_plain = is_exact(each, question, found) and not _has_twin(each, read, question)
            candidates.append(
                Candidate(each.source, evidence, chance, is_plain and not is_missing, query, focus)
            )
    return sorted(candidates, key=lambda each: each.probability, reverse=True)


def _outmatches(one: Reading, other: Reading, question: Question) -> bool:
    """Whether they are look-alikes, of which the question names only the first."""
    return _are_alike(one.held, other.held) and question.prefers(one.named, other.named)


def _are_alike(one: set[Phrase], other: set[Phrase]) -> bool:
    ours, theirs = ({phrase for phrase in each if len(phrase) == 1} for each in (one, other))
    return len(ours & theirs) >= LOOK_ALIKE_OVERLAP * len(ours | theirs)


def _has_twin(passage: Reading, everyone: Sequence[Reading], question: Question) -> bool:
    """Whether another product's title fits the question just as well."""

    def asked_of(each: Reading) -> set[Concept]:
        title = phrases_in(each.source.title)
        return {concept for concept in question.concepts if concept.is_in(title)}

    others = (each for each in everyone if each.product and each.product != passage.product)
    is_product = bool(passage.product and asked_of(passage))
    return is_product and any(
        asked_of(each) == asked_of(passage) and _are_alike(each.named, passage.named)
        for each in others
    )


def _has_equal_at_home(passage: Reading, everyone: Sequence[Reading], found: Found) -> bool:
    """For a foreign passage, whether one in the customer's language scores about as well."""
    least = max(passage.source.score - LANGUAGE_ALLOWANCE, found.min_score)
    at_home = (each for each in everyone if not each.is_foreign)
    return passage.is_foreign and any(each.source.score >= least for each in at_home)
