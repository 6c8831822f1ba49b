"""Finds a parameter's value among a customer's words, by its pattern."""

import re
from collections.abc import Sequence

from agents.tools.arguments import matches
from tenants.lib.text import fold

MAX_WORDS = 200
MOST_WORDS_IN_A_VALUE = 3
AROUND = ".,;:!?…()[]\"'“”‘’*"
# "#123", "nº123", "pedido:123"
LABELLED = re.compile(r"(?:[^\W\d_]*[#:º°]\.?|n\.?o?\.?|pedido|order)(?=\w)", re.IGNORECASE)
# What comes before a number that is something else, or after one that is an amount.
OTHER_LABEL = re.compile(
    r"(?:r?\$|£|€|cep|zip|postcode|cpf|cnpj|tel\w*|fone|celular|phone|cupom|coupon|dia)$",
    re.IGNORECASE,
)
PHONE = re.compile(r"\(\d{2}\) ?9?\d{4}[ -]?\d{4}\b|\b9\d{4} \d{4}\b")
# For a parameter that has no pattern.
NAMES_A_CODE = re.compile(
    r"(?<![a-z])(?:id|num(?:ber|ero)|code|codigo|sku|cep)\b|^(?:order|pedido)\b"
)
ANY_CODE = r"(?=.*\d)\w[\w-]{2,39}"
UNIT = re.compile(r"reais|dollars?|pounds?|euros?|dias|days|km|kg", re.IGNORECASE)


def values_for(parameters: Sequence[dict[str, str]], text: str) -> dict[str, list[str]]:
    """Of those that have any. A word fills one parameter: the first that it fits."""
    found: dict[str, list[str]] = {}
    for each in parameters:
        taken = {value for values in found.values() for value in values}
        values = values_in(text, _pattern_of(each), named=" ".join(each.values()))
        if left := [value for value in values if value not in taken]:
            found[each["name"]] = left
    return found


def is_free_text(parameter: dict[str, str]) -> bool:
    pattern = _pattern_of(parameter)
    return not pattern or matches(pattern, "qualquer coisa")


def values_in(text: str, pattern: str, *, named: str = "") -> list[str]:
    """In order, each once. `named` is the parameter's name and description."""
    text = text if "phone" in named or "fone" in named else PHONE.sub(" ", text)
    words = [word.strip(AROUND) for word in text.split()[:MAX_WORDS]]
    found: list[str] = []
    start = 0
    while pattern and start < len(words):
        length, value = _longest_at(words, start, pattern)
        before, after = words[start - 1] if start else "", "".join(words[start + length :][:1])
        is_another = OTHER_LABEL.fullmatch(before) and before.casefold() not in named.casefold()
        if value and not is_another and not UNIT.fullmatch(after):
            found.append(value)
        start += length
    return list(dict.fromkeys(found))


def _pattern_of(parameter: dict[str, str]) -> str:
    is_a_code = NAMES_A_CODE.search(fold(f"{parameter['name']} {parameter['description']}"))
    return parameter["pattern"] or (ANY_CODE if is_a_code else "")


def _longest_at(words: list[str], start: int, pattern: str) -> tuple[int, str]:
    for length in range(min(MOST_WORDS_IN_A_VALUE, len(words) - start), 0, -1):
        span = words[start : start + length]
        typed = " ".join(span)
        label = LABELLED.match(typed)
        bare = typed[label.end() :] if label else typed
        undotted = re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", bare)
        for spelling in dict.fromkeys([bare, typed, undotted, f"#{bare}"]):
            for value in (spelling, spelling.upper(), spelling.lower()):
                if matches(pattern, value) and _stands_out(value, pattern):
                    return length, value
    return 1, ""


def _stands_out(value: str, pattern: str) -> bool:
    """A pattern such as `\\w+` fits every word, so there only one with a digit is a value."""
    if " " not in value and re.search(r"[\d@]", value):
        return True
    any_other = re.sub(r"[^\W_]", lambda each: "Q" if each[0].isupper() else "q", value)
    return bool(value) and not matches(pattern, any_other)
