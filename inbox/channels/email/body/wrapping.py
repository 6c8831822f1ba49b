"""Joins the lines of a paragraph that a mail program broke to fit its width."""

import re
from itertools import pairwise

NARROWEST, WIDEST = 70, 80
SHORTEST = 45
ITEM = re.compile(r"[-*•–>#|]|\(?(?:\d{1,2}|[a-zA-Z])[.)] |\d{1,2} ?[-–x] |\w+(?:[ -]\w+){0,2}: ")
LAYOUT = re.compile(r"^\s|\t|\S {3}|[|{}]|[-_=]{4}|^>|^\[?\d{4}-\d\d-\d\d")
ADDRESS = re.compile(
    r"(?:rua|r\.|av\.?|avenida|alameda|travessa|pra[cç]a|estrada|rodovia|bairro|cep) "
    r"|\d+ \w+(?: \w+)? (?:street|st|road|rd|avenue|ave)\b",
    re.I,
)


def unwrap(text: str) -> str:
    paragraphs = [paragraph.split("\n") for paragraph in text.split("\n\n")]
    # A program that wraps leaves no long line, unless it is a link.
    return "\n\n".join(
        "\n".join(lines) if any(map(_is_too_long, lines)) else _unwrapped(lines)
        for lines in paragraphs
    )


def _is_too_long(line: str) -> bool:
    return len(line) > WIDEST and " " in line and "://" not in line


def _unwrapped(lines: list[str]) -> str:
    pairs = list(pairwise(lines))
    # Only a sentence that runs on shows that the paragraph was wrapped.
    if not any(_is_full(*pair) and _runs_on(*pair) for pair in pairs):
        return "\n".join(lines)
    return lines[0] + "".join((" " if _is_full(*pair) else "\n") + pair[1] for pair in pairs)


def _is_full(line: str, following: str) -> bool:
    if not SHORTEST <= len(line) <= WIDEST or line.endswith(":"):
        return False
    if LAYOUT.search(line) or LAYOUT.search(following) or ITEM.match(following):
        return False
    if line[0].isupper() and ADDRESS.match(line):
        return False
    return len(line) + 1 + len(following.partition(" ")[0]) > NARROWEST


def _runs_on(line: str, following: str) -> bool:
    last_word = line.rpartition(" ")[2]
    is_linking_word = last_word.isalpha() and last_word.islower() and len(last_word) <= 4
    return following[:1].islower() or is_linking_word or line.endswith(",")
