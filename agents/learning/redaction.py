"""Takes a customer's name, phone, e-mail and CPF out of a text. In doubt, it removes."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import regex
from django.utils.translation import gettext as _

from agents.learning.names import cued, uncued
from agents.learning.names.parts import FIRST_NAMES, PARTICLES, WORDS, in_mailboxes, spellings
from tenants.lib.text import fold

# One character each while the text is worked on, so that no pattern matches inside a mark.
NAME, PHONE, EMAIL, CPF = MARKS = "\ue000\ue001\ue002\ue003"
FEWEST_DIGITS = 8

_AT = r"(?:\h{0,3}(?:@|%40)\h{0,3}|\h?[(\[](?:at|arroba)[)\]]\h?|\harroba\h)"
_SPELT_DOT = r"(?:\h?[(\[](?:dot|ponto)[)\]]\h?|\h(?:dot|ponto)\h)"
# A dot with a space after it may as well end the sentence.
_DOT = (
    rf"(?:\.|{_SPELT_DOT}|,(?=(?:com|br)\b)"
    r"|(?:\h{1,3}\.\h{0,3}(?=(?:com|net|org|edu|gov|br|pt|io|co|uk)\b))"
    r"|\.\h(?=(?-i:com|net|org|br)\b))"
)
_MAILBOX = rf"(?<![\w.+'-])[\w.+'-]{{1,64}}+(?:(?:{_SPELT_DOT}|\h\.\h)[\w+-]{{1,64}}+){{0,4}}"
_PROVIDER = r"(?:gmail|hotmail|outlook|yahoo|icloud)\b"
_PROVIDER_DOMAIN = (
    rf"(?:{_PROVIDER}|live|uol|bol|terra|protonmail)(?:{_DOT}|\h)com\b(?:{_DOT}br\b)?"
)
_EMAILS = regex.compile(
    rf"{_MAILBOX}(?:{_AT}[\w-]+(?:{_DOT}[\w-]+)+"
    rf"|\hat\h[\w-]+(?:{_SPELT_DOT}\w+)+"
    rf"|(?:{_AT}|\hat\h){_PROVIDER}(?:{_DOT}\w+)*"
    rf"|@[\w-]+)"
    # With no "@", the mailbox must be announced or be no word: "use gmail.com" stays.
    r"|(?<![\w.+'-])(?:(?<=mail(?::|\hé|\his)\h)|(?=[\w.+-]{0,63}?\p{L}(?:[._]\w|\d)))"
    rf"[\w.+-]{{1,64}}+\h{{1,3}}{_PROVIDER_DOMAIN}",
    regex.IGNORECASE,
)
_NAME_AT_PROVIDER = regex.compile(rf"{NAME}\h{{1,3}}{_PROVIDER_DOMAIN}", regex.IGNORECASE)
_PRICE = (
    r"(?<=[$€£]\h{0,3})(?:\d{1,3}(?:[.,]\d{3}){1,4}|\d{1,3}(?:\h\d{3}){1,3}(?![\h.-]?\d)|\d{1,9})"
    r"(?:[.,]\d\d?)?(?!\p{Pd}?\d)"
)
_DAY = r"\(?(?:[0-3]?\d/[0-3]?\d/(?:19|20)\d\d|(?:19|20)\d\d-[01]\d-[0-3]\d)(?!\d)"
_GAP = r"(?:[\h.\p{Pd}/()_]{0,3}|\h{0,4}[\p{Pd}.()]\h{0,4})"
# A price or a day is a match of its own, so it neither hides a phone after it nor goes with it.
_NUMBERS = regex.compile(rf"(?P<kept>{_PRICE}|{_DAY})|(?:\(?\+\h?)?\(?\d(?:{_GAP}\d)+")
# Commas and wide gaps also part the items of a list, so these must have the very shape.
_WIDE = r"[\h,.;\p{Pd}]{1,8}+"
_SCATTERED_CPFS = regex.compile(
    rf"(?<![\d$€£]|[$€£]\h|\d[.,])\d{{3}}{_WIDE}\d{{3}}{_WIDE}\d{{3}}{_WIDE}\d\d(?!\d)"
)
_SCATTERED_MOBILES = regex.compile(
    rf"(?<![\w+$€£(]|[$€£]\h|[\d+][\h.,:/(\p{{Pd}}]{{0,4}})"
    rf"(?:\+?55{_WIDE})?\(?\d\d\)?{_WIDE}9(?:{_WIDE})?\d{{4}}{_WIDE}\d{{4}}(?!\d)"
)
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
# Dias is a surname, but "5 dias" is nobody.
_UNITS_OF_TIME = frozenset({"dias", "day", "days", "weeks"})
_AFTER_A_NUMBER = regex.compile(r"(?<=\d\h)")
_NAME_RUNS = regex.compile(
    rf"{NAME}(?:[\h'’._-](?:(?:{'|'.join(sorted(PARTICLES))}|\p{{L}}\.)\h|[do]['’])?{NAME})+",
    regex.IGNORECASE,
)
_INVISIBLE = regex.compile(rf"[\u00ad\u200b\u2060\ufeff{MARKS}]")


@dataclass(frozen=True)
class Person:
    """What is known of a customer. Other people's phones, e-mails and CPFs go as well."""

    names: frozenset[str] = frozenset()
    phone: str = ""
    # Words that are a name only when capitalised and where a person would stand.
    hints: frozenset[str] = frozenset()  # words from their e-mail addresses, which may be names

    @classmethod
    def of(
        cls,
        name: str,
        phone: str = "",
        *,
        email: str = "",
        wrote: Iterable[str] = (),
        read: Iterable[str] = (),
        gave_as_name: Iterable[str] = (),
    ) -> "Person":
        """A visitor may have no name on record, and yet give one, or be greeted by a nickname."""
        wrote, read = list(map(_plain, wrote)), list(map(_plain, read))
        hints = frozenset(in_mailboxes([email, *wrote]))
        known = frozenset(spellings(name)).union(
            hints & FIRST_NAMES,
            *(cued.after_cues(text, cued.INTRODUCTIONS) for text in wrote),
            *(cued.after_cues(text, cued.GREETINGS) for text in read),
            *(cued.in_reply(_plain(text)) for text in gave_as_name),
        )
        found = (uncued.names_in(text, known, hints) for text in wrote + read)
        return cls(known.union(*found), _digits(phone), hints)

    def mark(self, text: str) -> str:
        """With one of MARKS wherever a detail stood."""
        text = _plain(text)
        known = self.names | uncued.names_in(text, self.names, self.hints)
        text = _MASKED_OR_COMMAS.sub(CPF, _EMAILS.sub(EMAIL, text))
        text = _SCATTERED_MOBILES.sub(PHONE, _SCATTERED_CPFS.sub(_mark_scattered_cpf, text))
        text = _NUMBERS.sub(self._mark_number, text)
        text = WORDS.sub(lambda match: _mark_word(match, known), text)
        return _NAME_AT_PROVIDER.sub(EMAIL, _NAME_RUNS.sub(NAME, text))

    def redact(self, text: str) -> str:
        return spell_marks(self.mark(text))

    def _mark_number(self, match: "regex.Match[str]") -> str:
        digits = _digits(match[0])
        if len(digits) < FEWEST_DIGITS:
            return match[0]
        if self.phone and self.phone[-FEWEST_DIGITS:] in digits:
            return PHONE
        if match["kept"]:
            return match[0]
        if _CPF_SHAPE.fullmatch(match[0]) or _is_cpf(digits):
            return CPF
        return match[0] if _IMPERSONAL.fullmatch(match[0]) else PHONE


def spell_marks(text: str) -> str:
    """In the active language."""
    return text.translate(dict(zip(map(ord, MARKS), placeholders(), strict=True)))


def placeholders() -> list[str]:
    return [_("[name]"), _("[phone]"), _("[e-mail]"), "[CPF]"]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _mark_word(match: "regex.Match[str]", known: frozenset[str]) -> str:
    word = match[0]
    if word in _UNITS_OF_TIME and _AFTER_A_NUMBER.match(match.string, match.start()):
        return word
    return NAME if fold(word) in known else word


def _mark_scattered_cpf(match: "regex.Match[str]") -> str:
    is_shaped = _CPF_SHAPE.fullmatch(match[0].replace(",", "."))
    return CPF if is_shaped or _is_cpf(_digits(match[0])) else match[0]


def _digits(text: str) -> str:
    return "".join(str(int(character)) for character in text if character.isdecimal())


def _is_cpf(digits: str) -> bool:
    def check_digit(length: int) -> str:
        total = sum(int(digit) * (length + 1 - n) for n, digit in enumerate(digits[:length]))
        return str(total * 10 % 11 % 10)

    return len(digits) == 11 and digits[9:] == check_digit(9) + check_digit(10)
