"""The building blocks of name redaction: word lists, where a name ends, and its other spellings.

A part is one word of a name, such as "Joana", "D'Ávila" or "Ana-Maria". Parts are compared in
lower case and without accents.
"""

from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

import regex

from tenants.lib.text import fold


def _listed(name: str) -> frozenset[str]:
    path = Path(__file__).with_name("words") / f"{name}.txt"
    return frozenset(path.read_text(encoding="utf-8").split())


FIRST_NAMES = _listed("first_names")
# Many surnames are ordinary words too ("Costa"), so they count only after another part of a name.
SURNAMES = _listed("surnames")
# Words that often come where a name could, and are not one.
ORDINARY = _listed("ordinary")
PARTICLES = frozenset("da das de del di do dos du e la van von of the and".split())  # noqa: SIM905
MAX_NAME_PARTS = 8

WORDS = regex.compile(r"[\p{L}\p{M}]+")
_PART = r"\p{L}[\p{L}\p{M}]{0,30}+(?:(?:-|['’](?!s\b))[\p{L}\p{M}]{2,30}+){0,2}+(?![\w@])"
# One part: letters, with up to two hyphens or apostrophes. Not the start of an e-mail address.
FIRST_PART = regex.compile(_PART)
# The part after it, which may follow a particle ("da Silva") or an initial ("M. Silva").
_NEXT_PART = regex.compile(
    rf"\h{{1,3}}(?:(?i:d[aeo]s?|del|di|v[ao]n)\h|\p{{Lu}}\.\h)?(?P<part>{_PART})"
)
# Endings of Portuguese verbs and adverbs, which are no names: "fazemos", "comprei", "vendem".
_INFLECTED = regex.compile(r"[aei]mos$|..mente$|(?:[^l]ei|[dz]em|[^ih]am|[ei]ndo)$")
# Between the words of "JoanaPrado".
_CAMEL_CASE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
# What comes before the @ of an e-mail address.
_MAILBOXES = regex.compile(r"(?<![\w.+-])([\w.+-]{1,64}+)@")
# What follows a name at the end of an introduction: punctuation, "e", or a greeting.
CLAUSE_END = regex.compile(
    r"\h{0,3}(?:[^\w\h]|$|(?:e|and|tudo|td|como\hvai|bom\hdia|boa|how\hare)\b)", regex.IGNORECASE
)


def spellings(name: str) -> set[str]:
    """For "Joana Prado": "joana", "prado" and, as in a user name, "joanaprado"."""
    words = [piece for word in WORDS.findall(name) for piece in _pieces(word)]
    parts = [word for word in words if len(word) > 1 and word not in PARTICLES][:MAX_NAME_PARTS]
    wholes = ["".join(words), "".join(parts)] if parts else []
    return {*parts, *map("".join, combinations(parts, 2)), *wholes}


def in_mailboxes(texts: Iterable[str]) -> set[str]:
    """Words in e-mail addresses. Weak evidence: an address may be named after a shop or a hobby."""
    mailboxes = [mailbox for text in texts for mailbox in _MAILBOXES.findall(text)]
    return {word for mailbox in mailboxes for word in spellings(mailbox) if not is_ordinary(word)}


def name_from(
    text: str, first: "regex.Match[str]", *, in_any_case: bool = False
) -> tuple[list[str], int]:
    """The parts of the name that begins with `first`, and where it ends."""
    parts, end = [first[0]], first.end()
    while len(parts) < MAX_NAME_PARTS and (match := _NEXT_PART.match(text, end)):
        word = fold(match["part"])
        is_listed = word in SURNAMES or word in FIRST_NAMES
        # After a capitalised name, a word in lower case is more likely the rest of the sentence.
        may_be_any = in_any_case and (
            not is_capitalised(first[0]) or CLAUSE_END.match(text, match.end())
        )
        if is_ordinary(word) or not (is_listed or may_be_any or is_capitalised(match["part"])):
            break
        parts, end = [*parts, match["part"]], match.end()
    return parts, end


def _pieces(word: str) -> list[str]:
    """Splits "JoanaPrado" or "joanaprado" in two, and leaves "McDonald" whole."""
    camel_parts = _CAMEL_CASE.split(word)
    if len(camel_parts) > 1 and len(camel_parts[0]) > 2:
        return [fold(part) for part in camel_parts]
    word = fold(word)
    for cut in range(3, min(len(word), 12)):
        if word not in FIRST_NAMES and word[:cut] in FIRST_NAMES and word[cut:] in SURNAMES:
            return [word[:cut], word[cut:]]
    return [word]


def is_capitalised(word: str) -> bool:
    """False for "JOANA", since some people write whole messages in capitals."""
    return word[:1].isupper() and not word.isupper()


def is_ordinary(word: str) -> bool:
    if word in FIRST_NAMES or word in SURNAMES:
        return False
    return len(word) < 2 or word in ORDINARY or bool(_INFLECTED.search(word))
