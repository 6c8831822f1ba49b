"""How the page that a customer is on bears on a question."""

import re
from dataclasses import replace

from agents.local.burst import Burst
from agents.local.candidates import Candidate
from agents.local.evidence import NAME, Reading
from agents.local.follow_ups import MOST_OWN_TERMS
from agents.local.passages import name_of, record_name
from agents.local.question import Question, phrases_in
from agents.turns import Source


def page_query(burst: Burst) -> str:
    """For a question such as "é bivolt?", which may be about the page without saying so."""
    if not burst.page or burst.antecedent:
        return ""
    is_short = len(Question.of(burst.question).concepts) <= MOST_OWN_TERMS
    return f"{burst.page} {burst.question}" if is_short else ""


def true_to_the_page(burst: Burst, query: str, candidates: list[Candidate]) -> list[Candidate]:
    if burst.points_at_the_page:
        # Another product's answer is at best a choice, while a policy holds for this one too.
        return [
            replace(each, is_exact=False) if _is_of_another_product(each.source, burst) else each
            for each in candidates
        ]
    if burst.page and query == page_query(burst):
        return [each for each in candidates if each.is_exact and _is_of(each.source, burst.page)]
    return candidates


def _is_of_another_product(source: Source, burst: Burst) -> bool:
    is_named_in_heading = NAME.search(name_of(source).rpartition("\n")[2])
    is_of_a_product = Reading.of(source, "").product or record_name(source) or is_named_in_heading
    return bool(is_of_a_product) and not source.matched_question and not _is_of(source, burst.page)


def _is_of(source: Source, page: str) -> bool:
    """Either name may be the longer, as when a page's title adds "Buy" or a colour."""
    theirs = phrases_in(page)
    names = filter(None, map(phrases_in, re.split("\n| · ", name_of(source))))
    return bool(theirs) and any(name <= theirs or theirs <= name for name in names)
