"""Sentence boundaries in Portuguese and English."""

import re
from collections.abc import Iterator

# A full stop after one of these never ends a sentence.
_ABBREVIATIONS = frozenset(
    """sr sra srs sras srta dr dra drs prof profa eng exmo exma ilmo sto sta av ltda cia ex obs
    aprox depto cf mr mrs ms jr st vs approx dept e.g i.e p.ex""".split()  # noqa: SIM905
)
# These are also words, or may close a sentence: they abbreviate only before a number.
_BEFORE_NUMBERS = frozenset(
    """art arts inc par cap pág págs pag pp fl fls no nº n.º num núm nr tel cel ref res fig vol sec
    ext ed apto ap cód min máx max jan fev feb mar abr apr mai jun jul ago aug set sep sept out
    oct nov dez dec""".split()  # noqa: SIM905
)
_LONGEST_ABBREVIATION = 12

_BOUNDARY = re.compile(r"(?<![.!?…])(?P<stop>[.!?…]++)[\"'”’»)\]]*+(?=\s)|\n")
_NEXT_CHARACTER = re.compile(r"\s*+(\S?)")
_LAST_WORD = re.compile(r"[\w.]+\Z")
_NUMBERING = r"(?:\d{1,3}(?:\.\d{1,3})*|[a-zA-Z]|[IVX]{1,5})"
_LABEL = re.compile(rf"(?:(?:[Aa]rt\.?|§) ?\d+[º°o]?|{_NUMBERING})")
_LIST_ITEM = re.compile(rf"[-*•–·]\s|{_NUMBERING}[.)]\s")
# A lone letter is an initial, unless it is a unit, as in "1700 W".
_UNIT = re.compile(r"\d [WVALgml]\Z")
_NUMBER = re.compile(r"\d|[IVXL]+\b")
# A line this long that runs on in lower case was wrapped, not ended.
_WRAPPED_LINE_LENGTH = 40


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it."""
    start = _skip_space(text, 0)
    for boundary in _BOUNDARY.finditer(text):
        if boundary.start() < start:
            continue
        following = _skip_space(text, boundary.end())
        ends = _stop_ends_sentence if boundary["stop"] else _line_ends_sentence
        if ends(text, start, boundary, following):
            yield start, start + len(text[start : boundary.end()].rstrip())
            start = following
    if start < len(text):
        yield start, len(text.rstrip())


def _skip_space(text: str, position: int) -> int:
    match = _NEXT_CHARACTER.match(text, position)
    return match.start(1) if match else position


def _stop_ends_sentence(text: str, start: int, boundary: re.Match[str], following: int) -> bool:
    stop, position = boundary["stop"], boundary.start()
    runs_on = text[following : following + 1].islower()
    if stop[-1] in "!?":
        is_quoted = boundary.end() > boundary.end("stop")
        return not (is_quoted and runs_on)
    if stop != ".":
        return not runs_on
    if _LABEL.fullmatch(text, start, position):
        return False
    match = _LAST_WORD.search(text, max(start, position - _LONGEST_ABBREVIATION), position)
    word = match[0].lower() if match else ""
    is_letter = len(word) == 1 and word.isascii() and word.isalpha()
    if word in _ABBREVIATIONS or (is_letter and not _UNIT.search(text[position - 3 : position])):
        return False
    if word in _BEFORE_NUMBERS and _NUMBER.match(text, following):
        return False
    may_abbreviate = word == "etc" or "." in word or word in _BEFORE_NUMBERS
    return not (may_abbreviate and runs_on)


def _line_ends_sentence(text: str, start: int, boundary: re.Match[str], following: int) -> bool:
    position = boundary.start()
    is_wrapped = (
        position - start >= _WRAPPED_LINE_LENGTH
        and text[following : following + 1].islower()
        and text[position - 1] not in ".:;"
        and text.count("\n", position, following) == 1
        and not _LIST_ITEM.match(text, following)
    )
    return not is_wrapped
