"""Choices for a customer, when the local model is unsure which passage answers."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest

from django.utils.text import Truncator

from agents.local.candidates import Candidate
from agents.local.confidence import WORTH_ADDING, WORTH_OFFERING
from agents.local.passages import QUESTION_LABEL, read_passage, record_name
from retrieval.chunking import HEADING_SEPARATOR, readable_title

MAX_CHOICES = 3
MAX_LABEL_CHARACTERS = 80


def choices_among(candidates: Sequence[Candidate]) -> dict[str, Candidate]:
    """By label, likeliest first, as the candidates are."""
    best: dict[str, Candidate] = {}
    chances: dict[str, float] = defaultdict(float)
    for label, candidate in zip(_distinct_labels(candidates), candidates, strict=True):
        best.setdefault(label, candidate)
        chances[label] += candidate.probability
    likeliest = nlargest(MAX_CHOICES, chances, key=chances.__getitem__)
    is_close_call = any(best[label].is_exact for label in likeliest)
    # A low score and not one word in common is another subject, however it compares.
    chance = sum(chances[label] for label in likeliest if best[label].evidence.missed_share < 1)
    if chance < WORTH_OFFERING and not is_close_call:
        return {}
    return {label: best[label] for label in likeliest if chances[label] >= WORTH_ADDING}


def is_labelled(candidate: Candidate, label: str) -> bool:
    return label in (label_of(candidate), _longer_label_of(candidate))


def _distinct_labels(candidates: Sequence[Candidate]) -> list[str]:
    """Two products' pages may each have a "Qual a voltagem?"."""
    labels = [label_of(each) for each in candidates]
    answers: dict[str, dict[int, str]] = defaultdict(dict)
    for label, each in zip(labels, candidates, strict=True):
        answers[label].setdefault(each.source.document_id, each.source.text)
    return [
        _longer_label_of(each) if len(set(answers[label].values())) > 1 else label
        for label, each in zip(labels, candidates, strict=True)
    ]


def _longer_label_of(candidate: Candidate) -> str:
    label, source = label_of(candidate), candidate.source
    title = readable_title(source.title) if source.is_public else ""
    if title and title not in label:
        return _shortened(f"{title}: {label}")
    return _shortened(f"{_shortened(label, MAX_LABEL_CHARACTERS // 2)}: {candidate.quote}")


def _shortened(text: str, length: int = MAX_LABEL_CHARACTERS) -> str:
    return Truncator(" ".join(text.split())).chars(length, truncate="…")


def label_of(candidate: Candidate) -> str:
    """The question or section that it would answer. Only a public title is shown."""
    source = candidate.source
    headings = read_passage(source).heading.split(HEADING_SEPARATOR)
    title = readable_title(source.title)
    section = "" if headings[-1] == title else headings[-1]
    if question := QUESTION_LABEL.match(section):
        label = section[question.end() :]
    elif record := record_name(source):
        label = record
    elif not source.is_public:
        # A lone heading may be the document's name in other words.
        label = section if len(headings) > 1 or section.endswith("?") else candidate.quote
    elif section.endswith("?") or len(title) + len(section) >= MAX_LABEL_CHARACTERS - 1:
        label = section or title
    else:
        label = ": ".join(filter(None, [title, section])) or candidate.quote
    return _shortened(label)
