"""Names that follow words which announce one: an introduction, a greeting, a title."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from agents.learning.names.parts import (
    CLAUSE_END,
    FIRST_NAMES,
    FIRST_PART,
    is_capitalised,
    is_ordinary,
    name_from,
    spellings,
)
from tenants.lib.text import fold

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


def _name_after(cue: Cue, text: str, start: int) -> str:
    first = FIRST_PART.match(text, start)
    if not first or is_ordinary(fold(first[0])):
        return ""
    parts, end = name_from(text, first, in_any_case=cue.lower_case == ALWAYS)
    rule = cue.capitalised if is_capitalised(first[0]) else cue.lower_case
    counts = rule == ALWAYS or (rule == IF_CLOSED and CLAUSE_END.match(text, end))
    return " ".join(parts) if counts or fold(first[0]) in FIRST_NAMES else ""
