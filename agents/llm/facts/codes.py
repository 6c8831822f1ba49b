"""Codes of products, coupons, orders and parcels, and phone and document numbers."""

import re

from agents.llm.facts.spelling import GAP, follows, has_unit

_NAMED_AS_A_CODE = re.compile(
    r"(?:\b(?:cupom|cupons|coupon|voucher|codigo|code|senha|password|pin|sku|ref|referencia"
    r"|reference|protocolo|pedido|order|ticket|chamado|modelo|model|ramal|numero|number|no\.?)"
    r"(?: de [a-z]{1,20}| promocional)?(?: e| is| sera)?(?: o)?:? [\"'“‘]?|#)\Z",
    re.I,
)
_NAMED_AS_A_COUPON = re.compile(
    r"\b(?:cupom|coupon|voucher|codigo|code|senha|password)"
    r"(?: de [a-z]{1,20}| promocional)?(?: e| is| sera)?(?: o)?:? [\"'“‘]?\Z",
    re.I,
)
_CAPITALS = re.compile(r"\b[A-Z]{2,4} \Z")
_GROUPED_DIGITS = re.compile(
    r"(?<![\w.,/-])(?:\+\d{1,3} ?)?(?:\(\d{2,3}\) ?(?:9 )?)?"
    r"\d{1,20}(?:[-./]\d{1,20}|(?<=\d\d) \d{3,5}(?!\d)){1,6}(?![\w-])"
)
_TOKEN = re.compile(r"[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*")
_THOUSANDS_OR_SIZES = re.compile(r"\d{1,3}(?:[. ]\d{3}){1,2}|\d\d?(?:/\d\d?)+")
# As in 10x, 30x40cm, 9h30-18h, 110V-220V and 3-in-1.
_MEASURE = re.compile(r"\d+(?:[xh]\d+)*[a-z]{0,4}(?:-(?:\d+(?:h\d+)?[a-z]{0,4}|[a-z]+))*", re.I)
_BETWEEN = r"[ ()./,_-]{0,3}"
SHORTEST_PHONE = 8


def codes_in(text: str) -> list[str]:
    """For a text without its dates and prices."""
    codes: list[str] = []

    def take(found: re.Match[str]) -> str:
        is_long = len(re.findall(r"\d", found[0])) >= SHORTEST_PHONE - 1
        if not is_long or has_unit(found) or _THOUSANDS_OR_SIZES.fullmatch(found[0]):
            return found[0]
        codes.append(found[0])
        return GAP

    rest = _GROUPED_DIGITS.sub(take, text)
    return codes + [token[0] for token in _TOKEN.finditer(rest) if _is_a_code(token)]


def _is_a_code(token: re.Match[str]) -> bool:
    word = token[0]
    digits = sum(map(str.isdecimal, word))
    if not digits:
        return word.isupper() and len(word) >= 5 and follows(_NAMED_AS_A_COUPON, token)
    if word.isdecimal():
        is_named = follows(_NAMED_AS_A_CODE, token) or follows(_CAPITALS, token)
        looks_like_one = digits >= 5 or (digits == 4 and word[0] == "0")
        return not has_unit(token) and (looks_like_one or (digits >= 3 and is_named))
    if _MEASURE.fullmatch(word):
        return follows(_NAMED_AS_A_COUPON, token) or word.upper().endswith("OFF")
    if re.fullmatch(r"(?:[a-z]+|UTC|GMT)-(?:\d\d?s?|20\d\d)", word):  # under-18s, mid-2027
        return False
    # A4, MP3 and B2B are words.
    return digits >= 2 or len(word) >= 5 or follows(_NAMED_AS_A_CODE, token)


def is_code_in(code: str, text: str) -> bool:
    """Whatever the capitals and the punctuation, but whole: PN-042 is not in PN-0420."""
    characters = re.findall(r"[^\W_]", re.sub(r"^\+\d{1,3}(?=[ (])", "", code))
    spelt = _BETWEEN.join(characters)
    if not "".join(characters).isdecimal():
        return bool(re.search(rf"(?<![^\W_]){spelt}(?![^\W_])", text, re.I))
    # A phone number may be known with its country and area before it.
    start = "" if len(characters) >= SHORTEST_PHONE else r"(?<!\d)"
    if re.search(rf"{start}{spelt}(?!\d)", text):
        return True
    span = re.fullmatch(r"(\d{3,5})[-/](\d{3,5})", code)  # "1200-1500" for "1200 to 1500"
    return bool(span) and all(is_code_in(end, text) for end in re.split("[-/]", code))
