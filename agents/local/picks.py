"""Reads the customer's reply to an offer of choices."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from agents.local.intents import ASKS, SEARCHABLE
from agents.local.remarks import read_remarks
from agents.local.specifics.reading import without_units
from agents.turns import Chat, Turn
from inbox.actions.ai import Choice
from retrieval.language.terms import terms_in_order
from tenants.lib.text import fold

ORDINALS = [
    "1|1[ao]|1st|um|uma|primeir[ao]|one|first",
    "2|2[ao]|2nd|dois|duas|segund[ao]|two|second",
    "3|3[ao]|3rd|tres|terceir[ao]|three|third",
]
LAST = "ultim[ao]|last"
AROUND = (
    "a|o|e|eh|eu|opcao|alternativa|item|numero|n|no|quero|queria|escolho|seria|pode ser|acho que"
    "|vou de|fico com|k+|rs"
    "|essa|esse|por favor|pfv|pf|obrigad[ao]|obg|mesmo|ok|sim|the|option|number|choice|it|is|its"
    "|i|id|ill|want|like|take|mean|think|please|pls|thanks|thank you|yes"
)
YES = re.compile(
    r"(?:(?:sim|s|isso|e|essa|esse|mesmo|ai|exato|exatamente|pode|ser|quero|claro|ok|por favor"
    r"|yes|yeah|yep|y|sure|that|thats|it|one|right|correct|exactly|please)\b ?)+"
)
NONE = re.compile(
    r"(?:(?:nao|no|e|eh|era|sorry|its|it is) )*(?:nenhum|nem um|none|neither|nada dis|nada a ver).*"
    r"|(?:nao|no) .{0,20}(?:outra coisa|outro assunto|something else)|not (?:really|what i .*)"
    r"|(?:nao|n|no|nope|nah|\d{1,2}|outr[ao]s?(?: coisa| assunto| opcao)?|other|something else"
    r"|(?:nao )+(?:e|era|eh|foi|sao) (?:bem )?(?:isso|ess[ae]s?|nenhum|nada).*"
    r"|(?:no )?(?:thats )?not (?:it|that|these|those))"
)
CLAUSE_END = re.compile(r"(?<=[,;.!])\s+")
MAX_CLAUSES = 5
MAX_TURNS_SINCE = 6
LONGEST_PICK = 200

Meaning = Choice | Literal["yes", "none"] | None


@dataclass(frozen=True)
class Pick:
    offered: tuple[Choice, ...]
    # None with `is_refusal`, or when a "yes" does not say which.
    choice: Choice | None
    is_refusal: bool
    asked: Chat  # as it stood when the offer was made
    rest: Chat  # as it stands, without the words of the pick


def read_pick(chat: Chat) -> Pick | None:
    """None if nothing was offered, or if the customer has moved on."""
    replies = list(takewhile(lambda turn: turn.author == "customer", reversed(chat.turns)))
    earlier = chat.turns[: len(chat.turns) - len(replies)]
    if (place := _open_offer(earlier)) is None:
        return None
    offered = earlier[place].choices
    readings = {turn: _read(turn.text, offered) for turn in replies}
    meant = [meaning for meaning, _rest in readings.values() if meaning]
    if place < len(earlier) - 1:  # a yes or a no is then about what was said since
        meant = [meaning for meaning in meant if isinstance(meaning, Choice)]
    if not meant:
        return None
    # The customer may change their mind, so their last clear word counts.
    meaning = next((each for each in meant if each != "yes"), "yes")
    rest = (replace(t, text=readings[t][1]) if t in readings else t for t in chat.turns)
    return Pick(
        offered,
        meaning if isinstance(meaning, Choice) else None,
        meaning == "none",
        _before_the_offer(replace(chat, turns=earlier[:place])),
        replace(chat, turns=tuple(rest)),
    )


def answers_offer(text: str, offered: tuple[Choice, ...]) -> bool:
    """A customer may also pass an offer by, and ask something new."""
    return bool(offered and _read(text, offered)[0])


def _open_offer(turns: tuple[Turn, ...]) -> int | None:
    """The latest offer stays open through small talk and picks, until something else is asked."""
    place = max((at for at, turn in enumerate(turns) if turn.choices), default=None)
    if place is None or len(since := turns[place + 1 :]) > MAX_TURNS_SINCE:
        return None
    if any(turn.author in ("operator", "handoff") for turn in since):
        return None
    said = [_read(t.text, turns[place].choices)[1] for t in since if t.author == "customer"]
    return None if any(each.intent in SEARCHABLE for each in read_remarks(said)) else place


def _before_the_offer(chat: Chat) -> Chat:
    burst = len(list(takewhile(_awaited_the_ai, reversed(chat.turns))))
    start = len(chat.turns) - burst
    pending = (replace(turn, pending=turn.author == "customer") for turn in chat.turns[start:])
    asked = replace(chat, turns=(*chat.turns[:start], *pending))
    # The same choices may have been offered again.
    return again.asked if (again := read_pick(asked)) else asked


def _awaited_the_ai(turn: Turn) -> bool:
    return turn.author in ("customer", "handoff")


def _read(text: str, offered: tuple[Choice, ...]) -> tuple[Meaning, str]:
    """What the text says of the offer, and what else it says."""
    if choice := _numbered(text, offered) or _described(text, offered):
        return choice, ""
    clauses = CLAUSE_END.split(text, maxsplit=MAX_CLAUSES)
    if picks := [choice for clause in clauses if (choice := _numbered(clause, offered))]:
        rest = [c for c in clauses if not (_numbered(c, offered) or NONE.fullmatch(_words(c)))]
        return picks[-1], " ".join(rest)
    if NONE.fullmatch(_words(text)):
        return "none", " ".join(clauses[1:])
    if YES.fullmatch(_words(text)):
        return offered[0] if len(offered) == 1 else "yes", ""
    return None, text


def _numbered(text: str, offered: tuple[Choice, ...]) -> Choice | None:
    """By its whole label, which is what a button sends, or by its place."""
    words = _words(text)
    for number, choice in enumerate(offered, 1):
        if words in (_words(choice.label), _words(f"{number} {choice.label}")):
            return choice
    for pattern, choice in (*zip(ORDINALS, offered, strict=False), (LAST, offered[-1])):
        if re.fullmatch(rf"(?:(?:{AROUND}) )*(?:{pattern})(?: (?:{AROUND}|one))*", words):
            return choice
    return None


def _described(text: str, offered: tuple[Choice, ...]) -> Choice | None:
    """By words that only its label has, as in "a de 60 litros". A whole question is a new one."""
    if ASKS.match(fold(text[:LONGEST_PICK])):
        return None
    words = re.sub(rf"\b(?:{AROUND}|one)\b", " ", _words(without_units(text[:LONGEST_PICK])))
    typed = set(terms_in_order(words)) - {"na"}  # the stem of "não"
    named = [each for each in offered if typed and typed <= set(terms_in_order(each.label))]
    return named[0] if len(named) == 1 else None


def _words(text: str) -> str:
    return " ".join(
        re.findall(r"[^\W_]+", re.sub("['’\ufe0f\u20e3]", "", fold(text[:LONGEST_PICK])))
    )
