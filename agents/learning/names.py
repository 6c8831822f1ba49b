"""Finds the words that name a person, by where they stand in a conversation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import regex

from retrieval.language.stems import fold


def _listed(name: str) -> frozenset[str]:
    path = Path(__file__).with_name("words") / f"{name}.txt"
    return frozenset(path.read_text(encoding="utf-8").split())


FIRST_NAMES = _listed("first_names")
# Many are ordinary words too, so they count only after another part of a name.
SURNAMES = _listed("surnames")
# What stands next to a name, or in its place, without being one.
ORDINARY = _listed("ordinary")
PARTICLES = frozenset("da das de del di do dos du e la van von of the and".split())  # noqa: SIM905
MAX_NAME_PARTS = 8

WORDS = regex.compile(r"[\p{L}\p{M}]+")
_PART = r"\p{L}[\p{L}\p{M}]{0,30}+(?:(?:-|['’](?!s\b))[\p{L}\p{M}]{2,30}+){0,2}+(?![\w@])"
_FIRST_PART = regex.compile(_PART)
_NEXT_PART = regex.compile(
    rf"\h{{1,3}}(?:(?i:d[aeo]s?|del|di|v[ao]n)\h|\p{{Lu}}\.\h)?(?P<part>{_PART})"
)
# Verbs and adverbs: "fazemos", "comprei", "vendem".
_INFLECTED = regex.compile(r"[aei]mos$|..mente$|(?:[^l]ei|[dz]em|[^ih]am|[ei]ndo)$")
_HUMPS = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
_MAILBOXES = regex.compile(r"(?<![\w.+-])([\w.+-]{1,64}+)@")
_CLOSED = regex.compile(
    r"\h{0,3}(?:[^\w\h]|$|(?:e|and|tudo|td|como\hvai|bom\hdia|boa|how\hare)\b)", regex.IGNORECASE
)
_LABELLED = regex.compile(
    r"\h{1,3}(?:aqui|here|falando|speaking)\h?(?:[^\w\h?]|$)"
    r"|[\h,;(\p{Pd}]{1,4}(?:(?:meu\h)?cpf\b[^\d\n]{0,4}\d|\d{3}\.?\d{3}\.?\d{3}-?\d\d\b)",
    regex.IGNORECASE,
)
_CLAUSE_START = regex.compile(r"(?<=(?:^|[^\w\h'’/@-]|\h-)\h{0,3})")
_AFTER_A_PROPER_NOUN = regex.compile(r"(?<=\p{Ll}\h\p{Lu}\p{Ll}{1,30},\h)")
_BEFORE_A_PERSON = regex.compile(
    r"(?<=\b(?:sim|não|nada|claro|certo|ok|bem|obrigad[oa]|valeu|oi|olá|ola|dia|tarde|noite|sou"
    r"|att|abs|nome\hde|(?:com|para|pra|sou|é)\h[oa]|pra|para|com|d[ao]|pel[ao]"
    r"|yes|thanks|you|hi|hello|hey|for|to|with|is|am|I['’]?m|it['’]s)\h{1,3})",
    regex.IGNORECASE,
)
_PLACES = regex.compile(r"jo[aã]o\hpessoa|paulo\hafonso|francisco\hmorato", regex.IGNORECASE)
_ASKS_NAME = regex.compile(
    r"(?<!\b(?:meu|my|product|company|model|plan|file)\h)\b(?:(?:sobre)?nome|(?:sur)?name)\b"
    r"(?!\h(?:d[aeo]|of\hthe)\h(?!titular|cliente|quem|holder))"
    r"|\bse\hchama\b|\bcom\hquem\h(?:eu\h)?(?:falo|estou)|\bwho\ham\hI\h",
    regex.IGNORECASE,
)


@dataclass(frozen=True)
class Cue:
    """Words that a name follows. A listed first name always counts after them."""

    words: "regex.Pattern[str]"
    # Whether any other word counts, if capitalised and if not: always, or at the end of a clause.
    capitalised: str
    lower_case: str


ALWAYS, IF_CLOSED, NEVER = "always", "if closed", "never"


def _cue(words: str, capitalised: str, lower_case: str) -> Cue:
    return Cue(regex.compile(rf"(?:{words})(?=\p{{L}})", regex.IGNORECASE), capitalised, lower_case)


_HELLO = (
    r"\b(?:oi+e?|ol[áa]|bom\hdia|boa\htarde|boa\hnoite|prezad[oa]|hi|hello|hey|dear"
    r"|good\h(?:morning|afternoon|evening))"
)
_THANKS = _cue(r"\b(?:obrigad[oa]|grat[oa]|valeu|thanks|thank\hyou),?\s{1,4}", IF_CLOSED, NEVER)
_TITLE = _cue(r"\b(?:(?:sra?|srta|dra?|mrs?|ms)\.?|dona|senhora?)\h", ALWAYS, NEVER)
_REPLY = _cue(r"^\W{0,4}(?:(?:claro|sim|ok|sure)\W{1,3})?(?:(?:é|it['’]?s)\h)?", ALWAYS, ALWAYS)
INTRODUCTIONS = (
    _cue(
        r"\b(?:meu\h(?:sobre)?nome(?:\hcompleto)?\h(?:é|eh?)|me\hchamo"
        r"|my\h(?:full\h|last\h)?name(?:\his|['’]s))[:\h]{1,3}"
        r"|(?<!(?:product|company|model|plan|file)\h)\b(?:nome(?:\hcompleto)?|name):\h{0,3}",
        ALWAYS,
        ALWAYS,
    ),
    _cue(r"\b(?:sou|aqui\h(?:é|eh?)|quem\hfala\h[ée])\h[oa]\h", ALWAYS, IF_CLOSED),
    _cue(r"\b(?:sou|aqui\hé|I['’]?m|I\ham)\h", ALWAYS, NEVER),
    _cue(r"\bthis\his\h", IF_CLOSED, NEVER),
    _cue(
        r"\b(?:att|atte|atenciosamente|cordialmente|abs|abraços?|regards|sincerely|cheers|best(?=,))"
        r"[.,!:]{0,2}\s{1,4}",
        IF_CLOSED,
        NEVER,
    ),
    _THANKS,
)
GREETINGS = (
    _cue(rf"{_HELLO}\h{{1,3}}", ALWAYS, IF_CLOSED),
    _cue(rf"{_HELLO},\h{{0,3}}", IF_CLOSED, NEVER),
    _THANKS,
    _TITLE,
)


def asks_for_a_name(text: str) -> bool:
    return bool(_ASKS_NAME.search(text))


def spellings(name: str) -> set[str]:
    """Each part, and the parts run together as in a user name."""
    words = [piece for word in WORDS.findall(name) for piece in _pieces(word)]
    parts = [word for word in words if len(word) > 1 and word not in PARTICLES][:MAX_NAME_PARTS]
    wholes = ["".join(words), "".join(parts)] if parts else []
    return {*parts, *map("".join, combinations(parts, 2)), *wholes}


def in_mailboxes(texts: Iterable[str]) -> set[str]:
    """Only hints, since a mailbox may as well be named after a shop or a hobby."""
    mailboxes = [mailbox for text in texts for mailbox in _MAILBOXES.findall(text)]
    return {word for mailbox in mailboxes for word in spellings(mailbox) if not _is_ordinary(word)}


def in_reply(text: str) -> set[str]:
    """To a question about the customer's name."""
    return set() if text.rstrip().endswith("?") else after_cues(text, [_REPLY])


def after_cues(text: str, cues: Iterable[Cue]) -> set[str]:
    return {
        spelling
        for cue in cues
        for match in cue.words.finditer(text)
        for spelling in spellings(_name_after(cue, text, match.end()))
    }


def without_cues(text: str, known: frozenset[str], hints: frozenset[str]) -> set[str]:
    """The rest of a known name, and likely names where a person would stand."""
    return {spelling for name in set(_uncued(text, known, hints)) for spelling in spellings(name)}


def _uncued(text: str, known: frozenset[str], hints: frozenset[str]) -> Iterator[str]:
    for match in _FIRST_PART.finditer(text):
        word, start = fold(match[0]), match.start()
        is_proper = _is_capitalised(match[0]) and not _is_ordinary(word)
        is_likely = word in FIRST_NAMES or (is_proper and word in hints)
        if (word not in known and _is_ordinary(word)) or _PLACES.match(text, start):
            continue
        opens_clause = _CLAUSE_START.match(text, start)
        if not (opens_clause or is_likely or word in known):
            continue
        parts, end = _run(text, match)
        if word in known:
            is_name = is_proper or is_likely
        elif is_likely:
            is_name = bool(
                (opens_clause and not _AFTER_A_PROPER_NOUN.match(text, start))
                or _BEFORE_A_PERSON.match(text, start)
                or any(fold(part) in SURNAMES or fold(part) in known for part in parts[1:])
            ) and (bool(opens_clause) or not _follows_a_proper_noun(text, start))
        else:
            is_name = len(parts) > 1 and bool(_LABELLED.match(text, end))
        if is_name:
            yield " ".join(parts)


def _follows_a_proper_noun(text: str, start: int) -> bool:
    """As in "Rua Maria Prado"."""
    before = "".join(text[max(0, start - 32) : start].split()[-1:])
    return _is_capitalised(before) and fold(before) not in ORDINARY - {"rua", "sao", "loja"}


def _name_after(cue: Cue, text: str, start: int) -> str:
    first = _FIRST_PART.match(text, start)
    if not first or _is_ordinary(fold(first[0])):
        return ""
    parts, end = _run(text, first, in_any_case=cue.lower_case == ALWAYS)
    rule = cue.capitalised if _is_capitalised(first[0]) else cue.lower_case
    counts = rule == ALWAYS or (rule == IF_CLOSED and _CLOSED.match(text, end))
    return " ".join(parts) if counts or fold(first[0]) in FIRST_NAMES else ""


def _run(
    text: str, first: "regex.Match[str]", *, in_any_case: bool = False
) -> tuple[list[str], int]:
    """The parts of the name that begins with `first`, and where it ends."""
    parts, end = [first[0]], first.end()
    while len(parts) < MAX_NAME_PARTS and (match := _NEXT_PART.match(text, end)):
        word = fold(match["part"])
        is_listed = word in SURNAMES or word in FIRST_NAMES
        # After a capitalised name, a word in lower case is more likely the rest of the sentence.
        may_be_any = in_any_case and (
            not _is_capitalised(first[0]) or _CLOSED.match(text, match.end())
        )
        if _is_ordinary(word) or not (is_listed or may_be_any or _is_capitalised(match["part"])):
            break
        parts, end = [*parts, match["part"]], match.end()
    return parts, end


def _pieces(word: str) -> list[str]:
    """Of "JoanaPrado" or "joanaprado". "McDonald" is one piece."""
    humps = _HUMPS.split(word)
    if len(humps) > 1 and len(humps[0]) > 2:
        return [fold(hump) for hump in humps]
    word = fold(word)
    for cut in range(3, min(len(word), 12)):
        if word not in FIRST_NAMES and word[:cut] in FIRST_NAMES and word[cut:] in SURNAMES:
            return [word[:cut], word[cut:]]
    return [word]


def _is_capitalised(word: str) -> bool:
    """Capitals throughout say nothing: the whole message may be so."""
    return word[:1].isupper() and not word.isupper()


def _is_ordinary(word: str) -> bool:
    if word in FIRST_NAMES or word in SURNAMES:
        return False
    return len(word) < 2 or word in ORDINARY or bool(_INFLECTED.search(word))
