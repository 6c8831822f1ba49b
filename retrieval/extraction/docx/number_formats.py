"""Writes a number in one of Word's numbering formats."""

from collections.abc import Callable

from num2words import num2words

from retrieval.extraction.numerals import repeated, roman

FORMATS: dict[str, Callable[[int], str]] = {
    **dict.fromkeys(("decimal", "decimalHalfWidth", "decimalFullWidth"), str),
    **dict.fromkeys(("none", "bullet"), lambda number: ""),
    "decimalZero": "{:02}".format,
    "001, 002, 003, ...": "{:03}".format,
    "0001, 0002, 0003, ...": "{:04}".format,
    "00001, 00002, 00003, ...": "{:05}".format,
    "decimalEnclosedCircle": lambda number: (
        chr(0x245F + number) if 0 < number < 21 else str(number)
    ),
    "decimalEnclosedFullstop": "{}.".format,
    "decimalEnclosedParen": "({})".format,
    "numberInDash": "- {} -".format,
    "hex": "{:X}".format,
    "lowerLetter": repeated,
    "upperLetter": lambda number: repeated(number).upper(),
    "lowerRoman": roman,
    "upperRoman": lambda number: roman(number).upper(),
    "chicago": lambda number: repeated(number, "*†‡§"),
}
# Formats that depend on the language: "7º", "Sete" and "Sétimo".
SPELLED = {"ordinal": "ordinal_num", "cardinalText": "cardinal", "ordinalText": "ordinal"}


def formatted(number: int, name: str, language: str) -> str | None:
    """None for a format that is not known, such as those of other scripts."""
    if name in FORMATS:
        return FORMATS[name](number)
    if name not in SPELLED or number < 0:
        return None
    try:
        return str(
            num2words(number, lang=language.replace("-", "_"), to=SPELLED[name])
        ).capitalize()
    except NotImplementedError:
        return None
