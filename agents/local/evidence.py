"""What speaks for and against a passage as the answer to a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from agents.local.choice import log_odds
from agents.local.confidence import Evidence
from agents.local.passages import name_of
from agents.local.question import Question, phrases_in
from agents.local.specifics.matching import Fit, fit
from agents.local.specifics.reading import specifics_in
from agents.turns import Found, Source
from inbox.language import detect_language
from retrieval.language.glossary import Concept, Phrase, concepts_of

# The places in a search's results that show what any passage would score.
MIDDLING = slice(2, 5)
# What stands in for a missing passage, verdict or rarity.
LOW_SCORE, UNREAD_LOGIT, USUAL_RARITY = 0.2, -5.0, 0.5
DEFAULT_MIN_SCORE = 0.7
MOST_MISSED = 0.8
LONGEST_NAME = 6  # in words
NAME = re.compile(r"(?<=\w )[A-ZÀ-Ý]\w+|\w*\d\w*")


@dataclass(frozen=True)
class Reading:
    source: Source
    name: str
    named: set[Phrase]  # in its name
    held: set[Phrase]  # anywhere in it
    product: set[Phrase]  # in its title, if that names one
    is_foreign: bool

    @classmethod
    def of(cls, source: Source, language: str) -> "Reading":
        name, held = name_of(source), phrases_in(f"{source.title}\n{source.text}")
        is_foreign = detect_language([source.text], language) != language
        return cls(source, name, phrases_in(name), held, _product_name(source), is_foreign)


def evidence_for(passage: Reading, question: Question, found: Found) -> Evidence:
    everyone = (*found.sources, *found.runners_up)
    scores = [*(_score(each, found) for each in everyone), *[LOW_SCORE] * MIDDLING.stop]
    logits = [each.logit for each in everyone if each.logit is not None]
    unread = min(*logits, UNREAD_LOGIT) if logits else None
    asked = {phrase for each in question.concepts for phrase in (each.terms, *each.synonyms)}
    heading = concepts_of(passage.name.rpartition("\n")[2])
    missed = _lacking(question.concepts, passage.held, found)
    return Evidence(
        score=log_odds(_score(passage.source, found)),
        background=fmean(map(log_odds, scores[MIDDLING])),
        logit=unread if passage.source.logit is None else passage.source.logit,
        missed_share=missed / (_lacking(question.concepts, set(), found) or 1),
        heading_asked=sum(each.is_in(asked) for each in heading) / max(len(heading), 1),
        lacks_specific=fit_of(passage, question) != Fit.SAME,
        is_foreign=passage.is_foreign,
    )


def is_exact(passage: Reading, question: Question, found: Found) -> bool:
    """Whether it may be sent without asking, if it is likely enough."""
    score = _score(passage.source, found)
    if question.specifics and not _lacking(question.concepts, passage.held, found):
        # Search gives this to a passage with every term, but cannot see that a region has a city.
        score = max(score, DEFAULT_MIN_SCORE)
    if score < found.min_score or fit_of(passage, question) != Fit.SAME:
        return False
    # A product's page comes first for any question about it, and the last answer's article for
    # any follow-up. So these must have some of what else is asked.
    title = phrases_in(passage.source.title) if passage.product else set()
    beyond = [each for each in question.focus if not each.is_in(title)]
    if len(beyond) == len(question.concepts):
        return True
    # Across languages, only the glossary's words can be looked for.
    beyond = [each for each in beyond if each.synonyms or not passage.is_foreign]
    return _lacking(beyond, passage.held, found) <= MOST_MISSED * _lacking(beyond, set(), found)


def fit_of(passage: Reading, question: Question) -> Fit:
    """OTHER rules the passage out. SILENT leaves it as a choice."""
    named, held = specifics_in(passage.name), specifics_in(passage.source.text)
    fits = [Fit.SAME]
    if (
        question.number
        and (question.number,) not in passage.named
        and re.search(r"\d", passage.name)
    ):
        fits.append(Fit.SILENT)
    for kind, values in question.specifics.items():
        verdict = fit(kind, values, named)
        if verdict == Fit.SILENT:
            verdict = fit(kind, values, held)
            # One place may be the shop's own, and a measure may be a limit that is not reached.
            is_list = kind.startswith(("code", "size")) or len(held.get(kind, ())) > 1
            if verdict == Fit.OTHER and (kind.startswith("unit") or not is_list):
                verdict = Fit.SILENT
            elif verdict == Fit.SILENT and kind.startswith("after"):
                verdict = Fit.SAME  # any number follows some word
        fits.append(verdict)
    return min(fits)


def names_the_same(passage: Reading, question: Question) -> bool:
    held = specifics_in(f"{passage.name}\n{passage.source.text}")
    return all(fit(kind, values, held) == Fit.SAME for kind, values in question.specifics.items())


def _product_name(source: Source) -> set[Phrase]:
    """The words of a short title that are written as names are."""
    if "?" in source.title or len(source.title.split()) > LONGEST_NAME:
        return set()
    names = NAME.findall(f"{source.title}\n{source.text}")
    return phrases_in(source.title) & phrases_in(" ".join(names))


def _lacking(concepts: Sequence[Concept], phrases: set[Phrase], found: Found) -> float:
    """The rarity of the concepts not among the phrases. `fit_of` judges numbers."""
    return sum(
        max(found.rarities.get(term, USUAL_RARITY) for term in each.terms)
        for each in concepts
        if not each.terms[0].isdigit()
        and not each.is_in(phrases)
        and (found.stand_ins.get(each.terms[0]),) not in phrases
    )


def _score(source: Source, found: Found) -> float:
    return source.score or found.min_score
