"""The passages as a generative model reads them. It cannot repeat a title that it never saw."""

from dataclasses import replace

from agents.titles import without_private_title
from agents.work import Work
from retrieval.search import Hit
from retrieval.search.context import render
from tenants.models import Classification

UNTITLED = "(not given)"


def context_of(work: Work, first_number: int = 1) -> str:
    return render([as_shown(hit) for hit in work.passages[first_number - 1 :]], first_number)


def as_shown(hit: Hit) -> Hit:
    is_public = hit.classification == Classification.PUBLIC
    return hit if is_public else replace(without_private_title(hit), title=UNTITLED)
