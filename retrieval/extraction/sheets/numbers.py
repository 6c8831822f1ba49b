"""A number as its format shows it. The libraries that read the files give only the format."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from retrieval.extraction.sheets.codes import literal, sections

DIGITS = ("0", "#", "?")
# Spreadsheets keep 15 digits, so 1.005 is exact to them and rounds up.
PRECISION = 15
ROUNDING = Context(prec=999, rounding=ROUND_HALF_UP)
FRACTION = re.compile(r"([0#?]+ +)?[0#?]+/([1-9]\d*|[0#?]+)")


def shown_number(value: float, code: str, is_portuguese: bool) -> str:
    tokens, has_own_sign = _section(value, code)
    text = _filled(Decimal(f"{abs(value):.{PRECISION}g}"), tokens, is_portuguese)
    text = " ".join(text.split())
    return f"-{text}" if value < 0 and not has_own_sign and re.search("[1-9]", text) else text


def _section(value: float, code: str) -> tuple[Sequence[str], bool]:
    parts = [part for part in sections(code)[:3] if "@" not in part.tokens] or sections("")
    if any(part.condition for part in parts):
        tokens = next((part for part in parts if part.accepts(value)), sections("")[0]).tokens
        return tokens, not {"-", "("}.isdisjoint(map(literal, tokens[:3]))
    if value < 0 and len(parts) > 1:
        return parts[1].tokens, True
    return parts[2 if value == 0 and len(parts) > 2 else 0].tokens, False


def _filled(number: Decimal, tokens: Sequence[str], is_portuguese: bool) -> str:
    point, comma = ",." if is_portuguese else ".,"
    number *= 100 ** tokens.count("%")
    places = [index for index, token in enumerate(tokens) if token in DIGITS]
    if not places:
        plain = _general(number).replace(".", point)
        return "".join(plain if each.lower() == "general" else literal(each) for each in tokens)
    start, end = places[0], places[-1] + 1
    start -= start > 0 and tokens[start - 1] == "."
    is_fraction = "/" in tokens[start : end + 1] and "?" in tokens
    while end < len(tokens) and (
        tokens[end] == "," or (is_fraction and tokens[end] in "/123456789")
    ):
        end += 1
    mask = list(tokens[start:end])
    if fraction := is_fraction and FRACTION.fullmatch("".join(map(literal, mask))):
        digits = _fraction(number, fraction[2], is_mixed=bool(fraction[1]))
    elif {"e+", "e-"} & {token.lower() for token in mask}:
        decimals = len(re.findall(r"\.([0#]*)|$", "".join(mask))[0])
        digits = f"{float(number):.{decimals}E}".replace(".", point)
    else:
        digits = _decimal(number, mask, point, comma)
    return "".join([*map(literal, tokens[:start]), digits, *map(literal, tokens[end:])])


def _general(number: Decimal) -> str:
    """Long whole numbers, such as bar codes, keep every digit."""
    digits = max(10, number.adjusted() + 3)
    return f"{Context(prec=digits, rounding=ROUND_HALF_UP).normalize(number):f}"


def _fraction(number: Decimal, denominator: str, is_mixed: bool) -> str:
    if denominator.isdigit() and int(denominator):
        above, below = round(number * int(denominator)), int(denominator)
    else:
        nearest = Fraction(number).limit_denominator(10 ** len(denominator) - 1)
        above, below = nearest.as_integer_ratio()
    whole, above = divmod(above, below) if is_mixed else (0, above)
    return f"{whole or ''} {above}/{below}".strip() if above else str(whole)


def _decimal(number: Decimal, mask: list[str], point: str, comma: str) -> str:
    while mask[-1] == ",":  # each one stands for thousands
        number, mask = number / 1000, mask[:-1]
    if mask.count(".") > 1:  # the dots of a code, such as a CPF
        mask = ["\\." if token == "." else token for token in mask]
    middle = mask.index(".") if "." in mask else len(mask)
    before, after = mask[:middle], mask[middle + 1 :]
    rounded = ROUNDING.quantize(number, Decimal(10) ** -sum(token in DIGITS for token in after))
    whole, _, decimals = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0")
    if "," in before:
        whole = f"{int(whole or 0):,}".replace(",", comma) if whole or "0" in before else ""
    else:
        whole = _into(before[::-1], whole[::-1], backwards=True)
    decimals = _into(after, decimals.rstrip("0"))
    return f"{whole or 0}{point}{decimals}" if decimals else whole


def _into(mask: list[str], digits: str, backwards: bool = False) -> str:
    """Each digit in its place, counted from the point. The last place takes those left over."""
    parts, left = [], sum(token in DIGITS for token in mask)
    for token in mask:
        if token in DIGITS:
            left -= 1
            taken, digits = (digits[:1], digits[1:]) if left else (digits[::-1], "")
            parts.append(taken or "0" * (token == "0"))
        else:
            parts.append(literal(token))
    return "".join(reversed(parts) if backwards else parts) if mask else digits[::-1]
