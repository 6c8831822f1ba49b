"""Reads the customer's reply to an offer of choices."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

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
    "|essa|esse|por favor|pfv|pf|obrigad[ao]|obg|mesmo|ok|sim|the|option|number|choice|it|is|its"
    "|i|id|ill|want|like|take|mean|think|please|pls|thanks|thank you|yes"
)
YES = re.compile(
    r"(?:(?:sim|s|isso|e|essa|esse|mesmo|ai|exato|exatamente|pode|ser|quero|claro|ok|por favor"
    r"|yes|yeah|yep|y|sure|that|thats|it|one|right|correct|exactly|please)\b ?)+"
)
NONE = re.compile(
    r"(?:(?:nao|no|e|eh|era|sorry|its|it is) )*(?:nenhum|none|neither|nada dis|nada a ver).*"
    r"|(?:nao|no) .{0,20}(?:outra coisa|outro assunto|something else)|not (?:really|what i .*)"
    r"|(?:nao|n|no|nope|nah|\d{1,2}|outr[ao]s?(?: coisa| assunto| opcao)?|other|something else"
    r"|(?:nao )+(?:e|era|eh|foi|sao) (?:bem )?(?:isso|ess[ae]s?|nenhum|nada).*"
    r"|(?:no )?(?:thats )?not (?:it|that|these|those))"
)


@dataclass(frozen=True)
class Pick:
    offered: tuple[Choice, ...]
    # None with `is_refusal`, or when a "yes" does not say which.
    choice: Choice | None
    is_refusal: bool
    asked: Chat  # as it stood when the offer was made
    rest: Chat  # as it stands, with the pick itself dealt with


def read_pick(chat: Chat) -> Pick | None:
    """None if nothing was offered, or if the customer has moved on."""
    replies = list(takewhile(lambda turn: turn.author == "customer", reversed(chat.turns)))
    earlier = chat.turns[: len(chat.turns) - len(replies)]
    if not earlier or not (offered := earlier[-1].choices):
        return None
    meanings = {turn: _meaning(turn.text, offered) for turn in replies}
    # The customer may change their mind, so their last clear word counts.
    meant = [meaning for meaning in meanings.values() if meaning]
    if not meant:
        return None
    meaning = next((each for each in meant if each != "yes"), "yes")
    rest = tuple(replace(t, pending=False) if meanings.get(t) else t for t in chat.turns)
    return Pick(
        offered,
        meaning if isinstance(meaning, Choice) else None,
        meaning == "none",
        _before_the_offer(replace(chat, turns=earlier[:-1])),
        replace(chat, turns=rest),
    )


def answers_offer(text: str, offered: tuple[Choice, ...]) -> bool:
    """A customer may also pass an offer by, and ask something new."""
    return bool(offered and _meaning(text, offered))


def _before_the_offer(chat: Chat) -> Chat:
    burst = len(list(takewhile(_awaited_the_ai, reversed(chat.turns))))
    start = len(chat.turns) - burst
    pending = (replace(turn, pending=turn.author == "customer") for turn in chat.turns[start:])
    asked = replace(chat, turns=(*chat.turns[:start], *pending))
    # The same choices may have been offered again.
    return again.asked if (again := read_pick(asked)) else asked


def _awaited_the_ai(turn: Turn) -> bool:
    return turn.author in ("customer", "handoff")


def _meaning(text: str, offered: tuple[Choice, ...]) -> Choice | str | None:
    words = _words(text[:200])
    for number, choice in enumerate(offered, 1):
        if words in (_words(choice.label), _words(f"{number} {choice.label}")):
            return choice
    for pattern, choice in (*zip(ORDINALS, offered, strict=False), (LAST, offered[-1])):
        if re.fullmatch(rf"(?:(?:{AROUND}) )*(?:{pattern})(?: (?:{AROUND}|one))*", words):
            return choice
    if NONE.fullmatch(words):
        return "none"
    if YES.fullmatch(words):
        return offered[0] if len(offered) == 1 else "yes"
    typed = set(terms_in_order(re.sub(rf"\b(?:{AROUND}|one)\b", " ", words)))
    named = [each for each in offered if typed and typed <= set(terms_in_order(each.label))]
    return named[0] if len(named) == 1 else None


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’\ufe0f\u20e3]", "", fold(text))))
