"""The passages that might answer a question, each with its quote and how likely it is right."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.local.choice import LANGUAGE_ALLOWANCE
from agents.local.confidence import Evidence, probabilities
from agents.local.evidence import Reading, evidence_for, fit_of, is_exact
from agents.local.passages import read_passage
from agents.local.question import Question
from agents.local.quoting import quote
from agents.local.specifics.matching import Fit
from agents.turns import Found, Source

LOOK_ALIKE_OVERLAP = 0.35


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


def candidates_for(found: Found, query: str, focus: str, language: str) -> list[Candidate]:
    """Likeliest first. `query` is as typed, and `focus` its new part in a follow-up."""
    question = Question.of(query, focus)
    sources = [each for each in (*found.sources, *found.runners_up) if read_passage(each).sentences]
    read = [Reading.of(source, language) for source in sources]
    # An admin has said which document answers such a question.
    if taught := [each for each in read if each.source.matched_question]:
        evidence = evidence_for(taught[0], question, found)
        return [Candidate(taught[0].source, evidence, 1, True, query, focus)]
    read = [each for each in read if fit_of(each, question) != Fit.OTHER]
    read = [each for each in read if not any(_outmatches(other, each, question) for other in read)]
    read = [each for each in read if not _has_equal_at_home(each, read, found)]
    shown = [evidence_for(each, question, found) for each in read]
    candidates = [
        Candidate(each.source, evidence, chance, is_exact(each, question, found), query, focus)
        for each, evidence, chance in zip(read, shown, probabilities(shown), strict=True)
    ]
    return sorted(candidates, key=lambda each: each.probability, reverse=True)


def _outmatches(one: Reading, other: Reading, question: Question) -> bool:
    """Whether they are look-alikes, of which the question names only the first."""
    ours, theirs = ({phrase for phrase in each.held if len(phrase) == 1} for each in (one, other))
    is_alike = len(ours & theirs) >= LOOK_ALIKE_OVERLAP * len(ours | theirs)
    return is_alike and question.prefers(one.named, other.named)


def _has_equal_at_home(passage: Reading, everyone: Sequence[Reading], found: Found) -> bool:
    """For a foreign passage, whether one in the customer's language scores about as well."""
    least = max(passage.source.score - LANGUAGE_ALLOWANCE, found.min_score)
    at_home = (each for each in everyone if not each.is_foreign)
    return passage.is_foreign and any(each.source.score >= least for each in at_home)
