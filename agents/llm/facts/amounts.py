"""Sums of money in Portuguese and English, however they are spelt."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from num2words import num2words

from agents.llm.facts.spelling import GAP, follows, has_unit
from tenants.lib.text import fold

# A bare "$", and cents, may be any country's.
_SIGNS = {"r$": "BRL", "us$": "USD", "u$": "USD", "$": "", "€": "EUR", "£": "GBP"}
_CODES = {code.lower(): code for code in ("BRL", "USD", "EUR", "GBP")}
_CENTS = dict.fromkeys(["centavo", "centavos", "cent", "cents", "pence"], "")
_NAMES = {
    **dict.fromkeys(["real", "reais"], "BRL"),
    **dict.fromkeys(["dolar", "dolares", "dollar", "dollars", "bucks"], "USD"),
    **dict.fromkeys(["euro", "euros"], "EUR"),
}
_CURRENCIES = _SIGNS | _CODES | _NAMES | _CENTS
_SCALES = {"k": 1000, "mil": 1000, "thousand": 1000} | dict.fromkeys(
    ["milhao", "milhoes", "million"], 1_000_000
)
_SPELT = {
    fold(num2words(number, lang=language)): number
    for language, more in [("pt_BR", range(100, 1000, 100)), ("en", ())]
    for number in (*range(1, 20), *range(20, 100, 10), *more)
} | {"cento": 100, "uma": 1, "duas": 2}


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_WORD = rf"(?:{_any({*_SPELT, *_SCALES, 'hundred'} - {'k'})})\b"
_DIGITS = r"\d{1,15}(?:[.,]\d{1,4}){0,5}(?!\d)"
_SCALE = rf"(?: ?(?P<scale>{_any(_SCALES)})\b(?: de\b)?)?"
_AND_CENTS = rf"(?: (?:e|and) (?P<cents>\d\d?|{_WORD}(?:(?: e |-){_WORD})?) (?:{_any(_CENTS)})\b)?"
_WITH_A_CURRENCY = [
    re.compile(shape, re.I)
    for shape in (
        rf"(?P<currency>{_any(_SIGNS)}|\b(?:{_any(_CODES)})) ?"
        rf"(?P<number>\d{{1,3}}(?: \d{{3}}){{1,3}}[.,]\d\d(?!\d)|{_DIGITS}){_SCALE}",
        rf"(?<![\w.,])(?P<number>{_DIGITS}|{_WORD}(?:(?: e | and |[ -]){_WORD}){{0,8}}){_SCALE} ?"
        rf"(?P<currency>{_any(_CURRENCIES)})(?!\w){_AND_CENTS}",
    )
]
# Not part of a code, a time or a fraction.
_BARE = re.compile(rf"(?<![\w#/])(?<![a-z]-)(?<!\d[.,:])(?>{_DIGITS})(?!\w|[:/]\d)", re.I)
_BEFORE_A_PRICE = re.compile(
    r"\b(?:cust(?:a|am|ara|aria)|(?:sai|saem|fica|ficam) por|costs?|priced at"
    r"|(?:preco|valor|frete|taxa|total|price|fee)(?::| e| sera| fica| is| of| will be)(?: de)?)"
    r"(?: apenas| so| somente| only| just)? \Z",
    re.I,
)
_BEFORE_NO_PRICE = re.compile(r"\b(?:as|das|versao|version|item|secao|section) \Z", re.I)
_NO_NOUN = re.compile(r" ?(?:[^\w ]|\Z)| (?:por|para|cada|n[oa]|a|e|per|for|each|and|plus|in)\b")


@dataclass(frozen=True)
class Amount:
    words: str
    value: Decimal
    currency: str = ""
    is_marked: bool = False  # as money, by a sign or a word such as "costs"
    is_sure: bool = False  # to be a price: it is marked, or has cents
    is_measure: bool = False

    def is_told_by(self, known: "Amount") -> bool:
        """A bare 30 in a table tells a price of 30, and "30 days" does not."""
        return (
            self.value == known.value
            and not (self.is_marked and known.is_measure)
            and ("" in (self.currency, known.currency) or self.currency == known.currency)
        )


def take_amounts(text: str) -> tuple[list[Amount], str]:
    """Every number that could be a price, and the text without those that surely are."""
    amounts: list[Amount] = []

    def take_marked(found: re.Match[str]) -> str:
        name = found["currency"].lower()
        if name == "real" and found["number"].isalpha():  # "um real problema", "one real reason"
            return found[0]
        scale = Decimal(_SCALES.get((found["scale"] or "").lower(), 1))
        if name in _CENTS:
            scale /= 100
        cents = sum(_values(found.groupdict().get("cents") or "0"), Decimal()) / 100
        value = _values(found["number"])[0] * scale + cents
        amounts.append(Amount(found[0], value, _CURRENCIES[name], is_marked=True, is_sure=True))
        return GAP

    def take_bare(found: re.Match[str]) -> str:
        is_measure = has_unit(found)
        ends_there = bool(_NO_NOUN.match(found.string, found.end()))
        is_marked = ends_there and not is_measure and follows(_BEFORE_A_PRICE, found)
        has_cents = re.fullmatch(r"(?:\d+|\d{1,3}(?:[.,]\d{3})+)[.,]\d\d", found[0]) is not None
        is_sure = is_marked or (
            has_cents and not is_measure and not follows(_BEFORE_NO_PRICE, found)
        )
        amounts.extend(
            Amount(found[0], value, "", is_marked, is_sure, is_measure)
            for value in _values(found[0])
        )
        return GAP if is_sure else found[0]

    for shape in _WITH_A_CURRENCY:
        text = shape.sub(take_marked, text)
    return amounts, _BARE.sub(take_bare, text)


def _values(number: str) -> list[Decimal]:
    """One, unless it is a list such as "49.90,12"."""
    if not number[0].isdecimal():
        return [Decimal(_spelt_out(number))]
    # Three digits after the last mark are thousands, in both languages' prices.
    if read := re.fullmatch(r"([1-9]\d{0,2}(?:[., ]\d{3})+|\d+)(?:[.,](\d+))?", number):
        return [Decimal(f"{re.sub('[., ]', '', read[1])}.{read[2] or 0}")]
    return [Decimal(part) for part in re.findall(r"\d+(?:\.\d+)?", number)]


def _spelt_out(words: str) -> int:
    total = group = 0
    for word in re.findall(r"[a-z]+", words.lower()):
        if word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        elif word == "hundred":
            group = (group or 1) * 100
        else:
            group += _SPELT.get(word, 0)
    return total + group
