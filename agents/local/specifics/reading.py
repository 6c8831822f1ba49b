"""Finds what tells a product or a row from its look-alikes: codes, sizes, numbers and places."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from agents.local.specifics.places import places_in
from retrieval.language.stems import stem
from retrieval.language.stop_words import STOP_WORDS
from tenants.lib.text import fold


class Span(NamedTuple):
    """A quantity, or a range of them."""

    low: float
    high: float


# By kind: "place", "size", "unit:kg", "code:2" (of two letters), or "after:" and a word's stem.
Specifics = dict[str, set[str | Span]]

# Each spelling's kind, and how many of that kind's unit it is.
_UNITS = {
    spelling: (kind, factor)
    for kind, factor, spellings in [
        ("kg", 1, "kg kgs quilo quilos kilo kilos"),
        ("kg", 0.001, "g gr gramas grams"),
        ("lb", 1, "lb lbs pound pounds"),
        ("oz", 1, "oz ounce ounces"),
        ("l", 1, "l lt lts litro litros litre litres liter liters"),
        ("l", 0.001, "ml"),
        ("qt", 1, "qt quart quarts"),
        ("cm", 1, "cm centimetros"),
        ("cm", 0.1, "mm"),
        ("cm", 100, "m metro metros metre metres meter meters"),
        ("inch", 1, 'pol polegadas inch inches " ”'),
        ("w", 1, "w watts"),
        ("wh", 1, "wh"),
        ("v", 1, "v volts"),
        ("gb", 1, "gb giga gigas"),
        ("gb", 1000, "tb"),
        ("btu", 1, "btu btus"),
        ("seat", 1, "lugares pessoas seats seater person people"),
        ("door", 1, "portas doors"),
        ("burner", 1, "bocas burners"),
        ("piece", 1, "pecas piece pieces"),
    ]
    for spelling in spellings.split()
}
_NUMBER = r"\d{1,6}(?:[.,]\d{1,3})?"
_UNIT = rf"[ -]?(?P<unit>{'|'.join(sorted(_UNITS, key=len, reverse=True))})(?!\w)"
_QUANTITY = re.compile(
    r"(?:(?P<under>ate|up to|under|menos de) |(?P<over>acima de|mais de|over|above|partir de) )?"
    rf"(?<![\w.,])(?:(?P<low>{_NUMBER})(?: ?[a-z]{{1,2}})??(?: a | to | ?[-–] ?))?"
    rf"(?P<value>{_NUMBER}){_UNIT}"
)
_CODE = re.compile(r"(?<![\w@/-])([a-z]{1,5})([-_]?)(\d[a-z\d]*(?:-[a-z\d]+)*)(?![\w@/])")
_NUMBER_SIGN = r"(?:(?:n[o°]?\.?|numero|number|#) ?)?"
_AFTER_A_WORD = re.compile(
    rf"\b([a-z]{{2,}}):? {_NUMBER_SIGN}(\d{{1,5}})(?![\w%/]|[.,:]\d)(?= ?(\w*))"
)
_LONG_NUMBER = re.compile(r"\b\d{6,14}\b")  # a bar code, or else an order's number
_COUNTED = re.compile(r"(?:dia|day|hor|hour|h$|min|semana|week|mes|month|ano|year|vez|time|x$|rea)")
_SIZES = ["PP", "P", "M", "G", "GG", "XG", "XGG", "XS", "S", "L", "XL", "XXL"]
_SIZE = "|".join(sorted(_SIZES, key=len, reverse=True))
_LETTER_SIZE = re.compile(
    rf"(?<![\w'’./-])(?<!\d )({_SIZE}|gg|pp|xg|xs|xl|xxl|g|m|p(?= ?[?.!,]|$))(?![\w'’/$-]|\.\w)"
    rf"|(?i:\b(?:tamanho|tam|size) ({_SIZE})\b)"
)
_SIZE_RANGE = re.compile(rf"\b(?:{_SIZE}) ?(?:a|ao|até|to|[-–]) ?(?:{_SIZE})\b")


@lru_cache(maxsize=512)
def specifics_in(text: str) -> Specifics:
    found: Specifics = defaultdict(set)
    plain = fold(text)
    for kind, span in _quantities(plain):
        found[kind].add(span)
    for kind, name in (*_names(_QUANTITY.sub(" ", plain)), *_sizes(text)):
        found[kind].add(name)
    if places := places_in(text):
        found["place"].update(places)
    return dict(found)


def without_units(text: str) -> str:
    """Folded. A unit has too many spellings to be compared as a word."""
    return _QUANTITY.sub(r" \g<value> ", fold(text))


def _quantities(plain: str) -> Iterator[tuple[str, Span]]:
    for match in _QUANTITY.finditer(plain):
        kind, factor = _UNITS[match["unit"]]
        low, high = (
            round(_value(match[part] or match["value"]) * factor, 4) for part in ("low", "value")
        )
        yield (
            f"unit:{kind}",
            Span(0 if match["under"] else low, math.inf if match["over"] else high),
        )


def _value(number: str) -> float:
    is_thousands = re.fullmatch(r"[1-9]\d*[.,]\d{3}", number)
    return float(re.sub(r"[.,]", "" if is_thousands else ".", number))


def _names(plain: str) -> Iterator[tuple[str, str]]:
    for letters, _joint, rest in _CODE.findall(plain):
        if letters not in ("n", "no", "r", "rs"):  # "nº3" and "R$10" as people type them
            yield f"code:{len(letters)}", letters + rest.replace("-", "").lstrip("0")
    yield from (("after:#", number) for number in _LONG_NUMBER.findall(plain))
    for word, number, following in _AFTER_A_WORD.findall(plain):
        if word not in STOP_WORDS and not _COUNTED.match(following):
            yield f"after:{stem(word)}", number.lstrip("0")


def _sizes(text: str) -> Iterator[tuple[str, str]]:
    named = _SIZES if _SIZE_RANGE.search(text) else map("".join, _LETTER_SIZE.findall(text))
    return (("size", size.upper()) for size in named)
