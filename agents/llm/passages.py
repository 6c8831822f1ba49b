"""The passages as a generative model reads them. It cannot repeat a title that it never saw."""

import re
from dataclasses import replace

from agents.work import Work
from retrieval.chunking import HEADING_SEPARATOR
from retrieval.search import Hit
from retrieval.search.context import render
from tenants.lib.text import fold
from tenants.models import Classification

UNTITLED = "(not given)"


def context_of(work: Work, first_number: int = 1) -> str:
    return render([as_shown(hit) for hit in work.passages[first_number - 1 :]], first_number)


def as_shown(hit: Hit) -> Hit:
    if hit.classification == Classification.PUBLIC:
        return hit
    # A document's first heading is often its title again, and leads each of its passages.
    titles = {_comparable(hit.title), _comparable(re.sub(r"\.\w{2,8}$", "", hit.title))}
    lines = []
    for line in hit.text.split("\n"):
        parts = [part for part in line.split(HEADING_SEPARATOR) if _comparable(part) not in titles]
        if parts and _comparable(line) not in titles:
            lines.append(HEADING_SEPARATOR.join(parts))
    return replace(hit, title=UNTITLED, text="\n".join(lines))


def _comparable(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))
