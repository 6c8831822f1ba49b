"""Takes a passage apart into what it is about and the sentences that can be quoted."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agents.turns import Source
from retrieval.chunking import HEADING_SEPARATOR
from retrieval.language.sentences import split_sentences

MAX_PASSAGE_CHARACTERS = 3000
MAX_HEADING_CHARACTERS = 200
NAMING_FIELDS = 3

QUESTION_LABEL = re.compile(r"(?:pergunta|d[uú]vida|question|[pq])\s*:\s*", re.IGNORECASE)
ANSWER_LABEL = re.compile(r"(?:resposta|answer|[ra])\s*:\s*", re.IGNORECASE)
FIELD = re.compile(r"\w[^:|]{0,40}: ([^|]{1,80})")
PRICE = re.compile(r"[$€£]|^\d+[.,]\d\d$")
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


@lru_cache(maxsize=128)
def read_passage(source: Source) -> Passage:
    text = source.text[:MAX_PASSAGE_CHARACTERS]
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    heading = lines.pop(0) if source.section and lines else ""
    if lines and (_is_question(lines) or (not heading and _is_heading(lines))):
        heading = lines.pop(0)
    if lines and (label := ANSWER_LABEL.match(lines[0])):
        lines[0] = lines[0][label.end() :]
    return Passage(heading, tuple(sentence for line in lines for sentence in _sentences(line)))


def name_of(source: Source) -> str:
    """What the passage is about: its title, and on the next line its nearest heading."""
    heading = read_passage(source).heading.replace(HEADING_SEPARATOR, "\n")
    return f"{source.title}\n{record_name(source) or heading}".strip()


def record_name(source: Source) -> str:
    """For a row of a spreadsheet, its first values that are neither prose nor a price."""
    passage = read_passage(source)
    fields = [FIELD.fullmatch(each.text) for each in passage.sentences[:NAMING_FIELDS]]
    if passage.heading or len(fields) < 2 or not all(fields[:2]):
        return ""
    return " · ".join(field[1] for field in fields if field and not PRICE.search(field[1]))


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
