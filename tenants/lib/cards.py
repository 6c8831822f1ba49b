"""Hides payment card numbers in text, and spares the other long numbers that customers send."""

import re
from collections.abc import Iterator, Sequence

from stdnum import luhn
from stdnum.br import cnpj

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
AS_PRINTED = {(4, 4, 4, 4), (4, 4, 4, 4, 3), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (8, 8)}
# A boleto's line, a utility bill's, and the barcode of either or an invoice's key.
BILL = re.compile(r"\d{47}|8\d{47}|\d{44}")
CHARACTERS_BEFORE = 60
CARD_WORD = re.compile(r"cart[aã]o|card|cr[eé]dit|d[eé]bit|visa|master|amex|\b(?:elo|cc)\b", re.I)
OTHER_LABEL = re.compile(
    r"""
    (?:\b(?:pedido|order|compra|protocolo|rastrei?o|rastreamento|tracking|nota|nf-?e?|invoice
        |boleto|chamado|ticket|s[eé]rie|serial|imei|ean|sku)
       (?:[\s:.\#º°-]|\b(?:n[uú]mero|number|no|n[º°]?|id|é|e|eh|is|de|fiscal)(?![a-z]))*
     | \# | https?://\S* | [a-z]-?)\Z
    """,
    re.IGNORECASE | re.VERBOSE,
)


def mask_cards(text: str) -> str:
    """Keeps each card's last four digits, and the text's length."""
    return RUN.sub(_masked, text)


def _masked(run: re.Match[str]) -> str:
    if len(run[0]) < SHORTEST:
        return run[0]
    groups = list(GROUP.finditer(run[0]))
    if BILL.fullmatch("".join(group[0] for group in groups)):
        return run[0]
    characters = list(run[0])
    for card in _cards_among(groups):
        start = run.start() + card[0].start()
        before = run.string[max(start - CHARACTERS_BEFORE, 0) : start]
        if len(card) > 1 or CARD_WORD.search(before) or not OTHER_LABEL.search(before):
            places = [place for group in card for place in range(*group.span())]
            for place in places[:-DIGITS_KEPT]:
                characters[place] = MASK
    return "".join(characters)


def _cards_among(groups: Sequence[re.Match[str]]) -> Iterator[Sequence[re.Match[str]]]:
    if _is_a_card(groups):  # however it is grouped
        yield groups
        return
    for first in range(len(groups)):
        for size in {1, *map(len, AS_PRINTED)}:
            some = groups[first : first + size]
            lengths = tuple(len(group[0]) for group in some)
            if (size == 1 or lengths in AS_PRINTED) and _is_a_card(some):
                yield some


def _is_a_card(groups: Sequence[re.Match[str]]) -> bool:
    digits = "".join(group[0] for group in groups[: LONGEST + 1])
    if not ISSUED.fullmatch(digits) or not luhn.is_valid(digits):
        return False
    # Commas and slashes also set apart sizes, prices and dates, and a CNPJ's branch.
    is_as_printed = tuple(len(group[0]) for group in groups) in AS_PRINTED
    written = groups[0].string[groups[0].start() : groups[-1].end()]
    return is_as_printed or not (cnpj.is_valid(digits) or "," in written or "/" in written)
