"""Finds a parameter's value among a customer's words, by its pattern."""

import re

from agents.tools.arguments import matches

MAX_WORDS = 200
MOST_WORDS_IN_A_VALUE = 3
AROUND = ".,;:!?…()[]\"'“”‘’*"
# "#123", "nº123", "pedido:123"
LABELLED = re.compile(r"(?:[^\W\d_]*[#:º°]\.?|n\.?o?\.?|pedido|order)(?=\w)", re.IGNORECASE)
# What comes before a number that is something else, or after one that is an amount.
OTHER_LABEL = re.compile(
    r"(?:r?\$|£|€|cep|zip|postcode|cpf|cnpj|tel\w*|fone|celular|phone|cupom|coupon)$", re.IGNORECASE
)
UNIT = re.compile(r"reais|dollars?|pounds?|euros?|unidades|units|dias|days|km|kg", re.IGNORECASE)


def values_in(text: str, pattern: str, *, named: str = "") -> list[str]:
    """In order, each once. `named` is the parameter's name and description."""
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


def takes_any_word(pattern: str) -> bool:
    return not pattern or any(matches(pattern, word) for word in ("qualquer", "qualquer coisa"))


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
