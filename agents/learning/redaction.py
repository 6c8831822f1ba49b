"""Takes a customer's name, phone, e-mail and CPF out of a text. In doubt, it removes."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import regex
from django.utils.translation import gettext as _

from retrieval.language.stems import fold

# One character each while the text is worked on, so that no pattern matches inside a mark.
NAME, PHONE, EMAIL, CPF = MARKS = "\ue000\ue001\ue002\ue003"
PARTICLES = frozenset("da das de del di do dos du e la van von of the and".split())  # noqa: SIM905
# What follows "Bom dia," or "my name is" without being a name.
NOT_NAMES = frozenset(
    """sim nao claro tudo infelizmente obrigado obrigada obrigatorio necessario diferente cliente
    yes no not sure there sorry thanks unfortunately wrong missing misspelled on in customer
    """.split()  # noqa: SIM905
)
MAX_NAME_PARTS = 8
FEWEST_DIGITS = 8

_AT = r"(?:\h?(?:@|%40)\h?|\h?[(\[](?:at|arroba)[)\]]\h?|\harroba\h)"
_SPELT_DOT = r"(?:\h?[(\[](?:dot|ponto)[)\]]\h?|\h(?:dot|ponto)\h)"
_DOT = rf"(?:\.|{_SPELT_DOT})"
_MAILBOX = rf"(?<![\w.+'-])[\w.+'-]{{1,64}}+(?:{_SPELT_DOT}[\w+-]{{1,64}}+){{0,4}}"
_EMAILS = regex.compile(
    rf"{_MAILBOX}(?:{_AT}[\w-]+(?:{_DOT}[\w-]+)+"
    rf"|\hat\h[\w-]+(?:{_SPELT_DOT}\w+)+"
    rf"|(?:{_AT}|\hat\h)(?:gmail|hotmail|outlook|yahoo|icloud)\b(?:{_DOT}\w+)*"
    rf"|@[\w-]+)",
    regex.IGNORECASE,
)
_NUMBERS = regex.compile(r"(?:\(?\+\h?)?\(?\d(?:[\h.\p{Pd}/()_]{0,3}\d)+")
_CPF_SHAPE = regex.compile(r"\d{3}[.\h]\d{3}[.\h]\d{3}\h?[\p{Pd}./\h]\h?\d\d|\d{9}[\p{Pd}/]\d\d")
_MASKED_OR_COMMAS = regex.compile(
    r"(?<![\w*])[\d*x]{3}[.,][\d*x]{3}[.,][\d*x]{3}\p{Pd}[\d*x]{2}(?![\w*])", regex.IGNORECASE
)
_DATE = r"(?:\d\d?[./-]\d\d?[./-](?:19|20)\d\d|(?:19|20)\d\d-\d\d-\d\d)"
# Dates, a span of years, a postal code, a company's toll-free line or CNPJ.
_IMPERSONAL = regex.compile(
    rf"{_DATE}(?:[\h\p{{Pd}}(]+{_DATE}|\h\d\d?)?|20\d\d\h?[\p{{Pd}}/]\h?20\d\d|\d{{5}}-\d{{3}}"
    r"|0[38]00[\h.-]?\d{3}[\h.-]?\d{4}|\d\d\.\d{3}\.\d{3}/\d{4}-\d\d|\d\d(?:\h?/\h?\d\d){4,}"
)
_WORDS = regex.compile(r"[\p{L}\p{M}]+")
_PROPER = r"\p{Lu}[\p{L}\p{M}'’-]+"
_PROPER_NAME = rf"(?:\h(?:d[aeo]s?\h)?{_PROPER}){{0,4}}"
_SAYS_OWN_NAME = regex.compile(
    rf"\b(?i:meu\hnome(?:\hcompleto)?\h(?:é|eh?)|me\hchamo|my\h(?:full\h)?name(?:\his|['’]s)"
    rf"|(?:nome|name):)\h(\p{{L}}+{_PROPER_NAME})"
    rf"|\b(?i:(?:sou|aqui\h[ée])\h[oa]|I['’]m|I\ham|this\his)\h({_PROPER}{_PROPER_NAME})"
    r"(?=\h?(?:[,.!\n]|$|e\h|and\h))"
)
_ADDRESSES_BY_NAME = regex.compile(
    rf"\b(?i:oi|olá|ola|bom\hdia|boa\htarde|boa\hnoite|prezad[oa]|hi|hello|hey|dear),?\h"
    rf"({_PROPER}{_PROPER_NAME})(?=\h?(?:[,.!\n]|$))"
    rf"|\b(?i:sra?|srta|dona|senhora?|mrs?|ms)\.?\h({_PROPER}{_PROPER_NAME})"
)
# Dias is a surname, but "5 dias" is nobody.
_UNITS_OF_TIME = frozenset({"dias", "day", "days", "weeks"})
_AFTER_A_NUMBER = regex.compile(r"(?<=\d\h)")
_NAME_RUNS = regex.compile(
    rf"{NAME}(?:[\h'’._-](?:(?:{'|'.join(sorted(PARTICLES))}|\p{{L}}\.)\h)?{NAME})+",
    regex.IGNORECASE,
)
_INVISIBLE = regex.compile(rf"[\u00ad\u200b\u2060\ufeff{MARKS}]")


@dataclass(frozen=True)
class Person:
    """What is known of a customer. Other people's phones, e-mails and CPFs go as well."""

    names: frozenset[str] = frozenset()
    phone: str = ""

    @classmethod
    def of(
        cls, name: str, phone: str = "", *, wrote: Iterable[str] = (), read: Iterable[str] = ()
    ) -> "Person":
        """A visitor may have no name on record, and yet give one, or be greeted by a nickname."""
        found = [match for text in wrote for match in _SAYS_OWN_NAME.findall(text)]
        found += [match for text in read for match in _ADDRESSES_BY_NAME.findall(text)]
        guessed = {spelling for match in found for spelling in _spellings("".join(match))}
        return cls(frozenset(_spellings(name) | (guessed - NOT_NAMES)), _digits(phone))

    def mark(self, text: str) -> str:
        """With one of MARKS wherever a detail stood."""
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        text = _MASKED_OR_COMMAS.sub(CPF, _EMAILS.sub(EMAIL, text))
        text = _NUMBERS.sub(self._mark_number, text)
        return _NAME_RUNS.sub(NAME, _WORDS.sub(self._mark_word, text))

    def redact(self, text: str) -> str:
        return spell_marks(self.mark(text))

    def _mark_number(self, match: "regex.Match[str]") -> str:
        digits = _digits(match[0])
        if len(digits) < FEWEST_DIGITS:
            return match[0]
        if self.phone and self.phone[-FEWEST_DIGITS:] in digits:
            return PHONE
        if _CPF_SHAPE.fullmatch(match[0]) or _is_cpf(digits):
            return CPF
        is_money = match.string[: match.start()].rstrip().endswith(("$", "€", "£"))
        return match[0] if is_money or _IMPERSONAL.fullmatch(match[0]) else PHONE

    def _mark_word(self, match: "regex.Match[str]") -> str:
        word = match[0]
        if word in _UNITS_OF_TIME and _AFTER_A_NUMBER.match(match.string, match.start()):
            return word
        return NAME if fold(word) in self.names else word


def spell_marks(text: str) -> str:
    """In the active language."""
    return text.translate(dict(zip(map(ord, MARKS), placeholders(), strict=True)))


def placeholders() -> list[str]:
    return [_("[name]"), _("[phone]"), _("[e-mail]"), "[CPF]"]


def _spellings(name: str) -> set[str]:
    """Each part, and the parts run together as in a user name."""
    words = [fold(word) for word in _WORDS.findall(name)]
    parts = [word for word in words if len(word) > 1 and word not in PARTICLES][:MAX_NAME_PARTS]
    wholes = ["".join(words), "".join(parts)] if parts else []
    return {*parts, *map("".join, combinations(parts, 2)), *wholes}


def _digits(text: str) -> str:
    return "".join(str(int(character)) for character in text if character.isdecimal())


def _is_cpf(digits: str) -> bool:
    def check_digit(length: int) -> str:
        total = sum(int(digit) * (length + 1 - n) for n, digit in enumerate(digits[:length]))
        return str(total * 10 % 11 % 10)

    return len(digits) == 11 and digits[9:] == check_digit(9) + check_digit(10)
