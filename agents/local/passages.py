"""Takes a passage apart into what it is about and the sentences that can be quoted."""

import re
from dataclasses import dataclass

from agents.turns import Source
from retrieval.language.sentences import split_sentences

MAX_PASSAGE_CHARACTERS = 3000
MAX_HEADING_CHARACTERS = 200

QUESTION_LABEL = re.compile(r"(?:pergunta|d[uú]vida|question|[pq])\s*:\s*", re.IGNORECASE)
ANSWER_LABEL = re.compile(r"(?:resposta|answer|[ra])\s*:\s*", re.IGNORECASE)
BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)]|[a-z]\))\s")


@dataclass(frozen=True)
class Sentence:
    text: str
    starts_line: bool
    is_item: bool  # Of a list or a table. It is kept whole.


@dataclass(frozen=True)
class Passage:
    heading: str  # A section's heading or a FAQ's question.
    sentences: tuple[Sentence, ...]


def read_passage(source: Source) -> Passage:
    text = source.text[:MAX_PASSAGE_CHARACTERS]
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    heading = lines.pop(0) if source.section and lines else ""
    if lines and (_is_question(lines) or (not heading and _is_heading(lines))):
        heading = lines.pop(0)
    if lines and (label := ANSWER_LABEL.match(lines[0])):
        lines[0] = lines[0][label.end() :]
    return Passage(heading, tuple(sentence for line in lines for sentence in _sentences(line)))


def _is_question(lines: list[str]) -> bool:
    first = lines[0]
    if len(lines) == 1:
        return first.endswith("?") and len(split_sentences(first)) == 1
    return first.endswith("?") or bool(QUESTION_LABEL.match(first) or ANSWER_LABEL.match(lines[1]))


def _is_heading(lines: list[str]) -> bool:
    """A short line with no full stop, above prose."""
    first = lines[0]
    unfinished = len(first) <= MAX_HEADING_CHARACTERS and first[-1].isalnum() and ":" not in first
    above_prose = len(lines) > 1 and lines[1][0].isupper() and lines[1].endswith((".", ":", "!"))
    return unfinished and above_prose and not _is_item(first)


def _is_item(line: str) -> bool:
    return bool(BULLET.match(line)) or " | " in line


def _sentences(line: str) -> list[Sentence]:
    if _is_item(line):
        return [Sentence(line, starts_line=True, is_item=True)]
    return [
        Sentence(text, starts_line=index == 0, is_item=False)
        for index, text in enumerate(split_sentences(line))
    ]
