"""Hides payment card numbers in text, and spares the other long numbers that customers send."""

import re
from collections.abc import Iterator, Sequence

from stdnum import luhn
from stdnum.br import cnpj, cpf

MASK = "•"
DIGITS_KEPT = 4
SHORTEST, LONGEST = 13, 19
GROUP = re.compile(r"[0-9]+")
# Groups of digits, with nothing between them but what people put between a card's.
RUN = re.compile(r"[0-9]+(?:(?:[\s.,_*/\u200b\u2010-\u2015-]){1,3}[0-9]+)*")
# One number in ten passes the Luhn check, so it must also start as a card of its length does.
ISSUED = re.compile(
    r"""
    4(?:\d{12}|\d{15}|\d{18})                                # Visa
    | (?:5[1-5]\d\d|22[2-9]\d|2[3-6]\d\d|27[0-2]\d)\d{12}    # Mastercard
    | 3[47]\d{13}                                            # American Express
    | 3[0689]\d{12}                                          # Diners Club
    | (?:3[05689]|5[0678]|6\d)\d{14}(?:\d{3})?               # Elo, Hipercard and the rest
    """,
    re.VERBOSE,
)
# The lengths of a card's groups, where other numbers stand before or after it.
AS_PRINTED = {(4, 4, 4, 4), (4, 4, 4, 4, 3), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3)}
MOST_GROUPS = 5
# Numbers that are known by their form. No card may borrow their digits.
OTHER_NUMBER = re.compile(
    r"""
    (?<!\d)(?:
      \d{5}[. ]?\d{5}\s+\d{5}[. ]?\d{6}\s+\d{5}[. ]?\d{6}\s+\d\s+\d{14}    # a boleto
    | 8\d{10}[- ]?\d(?:\s+\d{11}[- ]?\d){3}                                # a utility bill
    | (?:\d{4}[ .]){10}\d{4}                                               # an invoice's key
    | \+\d{1,3}(?:[ .-]?\d){8,11}                                          # a phone
    | \d{3}\.\d{3}\.\d{3}-\d\d | (?P<cpf>\d{11})
    )(?!\d)
    """,
    re.VERBOSE,
)
CHARACTERS_BEFORE = 60
OTHER_LABEL = re.compile(
    r"""
    (?:\b(?:pedido|order|compra|protocolo|rastrei?o|rastreamento|tracking|nota|nf-?e?|invoice
        |boleto|chamado|ticket|s[eé]rie|serial|imei|ean|sku)s?
       (?:[\s:.\#º°-]|\b(?:n[uú]mero|number|no|n[º°]?|id|é|e|eh|is|de|fiscal)(?![a-z]))*
     | \# | https?://\S* | \b(?!cc|elo)[a-z]{1,3}-?)\Z
    """,
    re.IGNORECASE | re.VERBOSE,
)
# After a number, these make it a card whatever it was called.
EXPIRY_OR_CODE = re.compile(
    r"\W{0,3}(?:val(?:idade)?\b|exp(?:iry|ires)?\b|cv[vc]|(?:0[1-9]|1[0-2])/(?:20)?[2-4]\d\b(?!/))",
    re.IGNORECASE,
)


def mask_cards(text: str) -> str:
    """Keeps each card's last four digits, and the text's length."""
    if sum(map(len, GROUP.findall(text))) < SHORTEST:
        return text
    characters = list(text)
    for run in RUN.finditer(OTHER_NUMBER.sub(_set_aside, text)):
        groups = list(GROUP.finditer(run.string, *run.span()))
        for card in _cards_among(groups):
            before = text[max(card[0].start() - CHARACTERS_BEFORE, 0) : card[0].start()]
            if EXPIRY_OR_CODE.match(text, card[-1].end()) or not OTHER_LABEL.search(before):
                places = [place for group in card for place in range(*group.span())]
                for place in places[:-DIGITS_KEPT]:
                    characters[place] = MASK
    return "".join(characters)


def _set_aside(number: re.Match[str]) -> str:
    return number[0] if number["cpf"] and not cpf.is_valid(number[0]) else "x" * len(number[0])


def _cards_among(groups: Sequence[re.Match[str]]) -> Iterator[Sequence[re.Match[str]]]:
    if _is_a_card(groups):  # however it is grouped
        yield groups
        return
    for first in range(len(groups)):
        for size in range(1, MOST_GROUPS + 1):
            some = groups[first : first + size]
            if (size == 1 or _is_grouped_as_cards_are(some)) and _is_a_card(some):
                yield some


def _is_grouped_as_cards_are(groups: Sequence[re.Match[str]]) -> bool:
    """Or with some of the spaces left out."""
    lengths = tuple(len(group[0]) for group in groups)
    return lengths in AS_PRINTED or (len(lengths) > 1 and not any(each % 4 for each in lengths))


def _is_a_card(groups: Sequence[re.Match[str]]) -> bool:
    digits = "".join(group[0] for group in groups[: LONGEST + 1])
    if not ISSUED.fullmatch(digits) or not luhn.is_valid(digits):
        return False
    # Commas and slashes also set apart sizes, prices and dates, and a CNPJ's branch.
    written = groups[0].string[groups[0].start() : groups[-1].end()]
    is_another = cnpj.is_valid(digits) or "," in written or "/" in written
    return _is_grouped_as_cards_are(groups) or not is_another
