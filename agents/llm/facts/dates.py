"""Dates in Portuguese and English, however they are spelt."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from agents.llm.facts.spelling import GAP, follows, has_unit

_NAMES = (
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro "
    "january february march april may june july august september october november december"
)
_FULL = {name: place % 12 + 1 for place, name in enumerate(_NAMES.split())}
_MONTHS = _FULL | {name[:3]: month for name, month in _FULL.items()} | {"sept": 9}
# As in "2 may be", "5 out of 6" and "1 set".
_ALSO_WORDS = {"may", "mar", "marco", "set", "out", "dez", "ago"}

_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_NTH = r"(?:st|nd|rd|th|o|°)"
_YEAR = r"(?:19|20)\d\d"
_MONTH = rf"(?P<month>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})(?![a-z])"
_UNTIL = r"(?: ?- ?| (?:a|e|ate|ou|to|and|or|through|until) (?:o dia |dia |the )?)"
_AND_YEAR = rf"(?:(?:\.?,? (?:de |of )?|[/-])(?P<year>{_YEAR}|(?<=/)\d\d)(?!\d))?"
_START, _END = r"(?<![\w$/#-])(?<!\d[.,:])(?<!\$ )", r"(?![\w/]|[.,:]\d)"
_FROM = rf"(?:(?P<first>{_DAY}){_NTH}?{_UNTIL})?"

_SHAPES = [
    re.compile(shape, re.I)
    for shape in (
        rf"{_START}(?P<year>{_YEAR})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)(?:T[\d:.]+Z?)?",
        rf"{_START}(?P<a>\d\d?)([.-])(?P<b>\d\d?)\2(?P<year>{_YEAR}){_END}",
        rf"(?<![\w/])(?:(?<![.,:-])(?P<first>{_DAY}){_UNTIL})?(?P<a>\d\d?)o?/(?P<b>\d\d?)"
        rf"(?:/(?P<year>{_YEAR}|\d\d))?{_END}",
        rf"{_START}{_FROM}(?P<day>{_DAY}|primeiro|first){_NTH}?(?: de | of |[ /-])"
        rf"{_MONTH}{_AND_YEAR}",
        rf"\b{_MONTH}\.? (?:the )?{_FROM}(?P<day>{_DAY}){_NTH}?{_END}{_AND_YEAR}",
        rf"\b{_MONTH}(?:,? (?:de |of )?|/)(?P<year>{_YEAR}){_END}",
        rf"{_START}(?P<month>0[1-9]|1[0-2])/(?P<year>{_YEAR}){_END}",
        rf"\bdias? {_FROM}(?P<day>{_DAY}){_NTH}?{_END}",
        rf"\b(?P<day>{_DAY})(?:st|nd|rd|th)\b",
    )
]
_BEFORE_A_DATE = re.compile(r"\b(?:dia|ate|em|desde|partir de|on|by|until|till|since) \Z", re.I)
_ON_THE = re.compile(r"\b(?:on|by|until|till|before|after) the \Z", re.I)
_NO_NOUN = re.compile(r" ?(?:[^\w ]|\Z)| (?:of|and|or|at)\b")


class Day(NamedTuple):
    day: int | None
    month: int | None
    year: int | None

    def is_told_by(self, known: "Day") -> bool:
        """Either may leave the year out."""
        return (
            self.day in (None, known.day)
            and self.month in (None, known.month)
            and (None in (self.year, known.year) or self.year == known.year)
        )


@dataclass(frozen=True)
class Date:
    words: str
    readings: tuple[Day, ...]  # in English, 05/03 has two
    is_sure: bool  # otherwise it may be a fraction, a size or a common word


def take_dates(text: str, *, is_day_first: bool) -> tuple[list[Date], str]:
    """The dates, and the text without the sure ones."""
    dates: list[Date] = []

    def take(found: re.Match[str]) -> str:
        parts = found.groupdict()
        ends = [parts, parts | {"day": parts["first"]}] if parts.get("first") else [parts]
        if not _readings(parts, is_day_first):
            return found[0]
        is_sure = _is_sure(found)
        dates.extend(Date(found[0], _readings(end, is_day_first), is_sure) for end in ends)
        return GAP if is_sure else found[0]

    for shape in _SHAPES:
        text = shape.sub(take, text)
    return dates, text


def _readings(parts: dict[str, str], is_day_first: bool) -> tuple[Day, ...]:
    year = int(parts["year"]) if parts.get("year") else None
    if year is not None and year < 100:
        year += 2000
    day = _number(parts.get("day"))
    if "a" not in parts:
        return (Day(day, _number(parts.get("month")), year),)
    a, b = int(parts["a"]), int(parts["b"])
    orders = [(d, month) for d, month in [(a, b), (b, a)] if 1 <= d <= 31 and 1 <= month <= 12]
    return tuple(Day(day or d, month, year) for d, month in orders[: 1 if is_day_first else 2])


def _number(word: str | None) -> int | None:
    if not word:
        return None
    return int(word) if word.isdecimal() else _MONTHS.get(word.lower(), 1)  # or "the first"


def _is_sure(found: re.Match[str]) -> bool:
    parts, words = found.groupdict(), found[0]
    if parts.get("year"):
        return True
    if has_unit(found):
        return False
    if "a" in parts:
        has_four_digits = len(parts["a"] + parts["b"]) == 4
        return words != "24/7" and (has_four_digits or follows(_BEFORE_A_DATE, found))
    if month := parts.get("month"):
        is_joined = bool(re.search(rf"(?: de | of |/){month}", words))
        return month.lower() not in _ALSO_WORDS or is_joined or month in ("May", "Mar")
    if words.lower().startswith("dia"):
        return True
    return follows(_ON_THE, found) and bool(_NO_NOUN.match(found.string, found.end()))
