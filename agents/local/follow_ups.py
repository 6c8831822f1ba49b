"""What a follow-up takes over from the question before it."""

import re

from agents.local.question import Question
from agents.local.specifics.reading import specifics_in
from agents.turns import Chat
from retrieval.language.terms import terms_in_order
from tenants.lib.text import fold

# "E para o Sul?" asks the same of something else.
SAME_QUESTION = re.compile(
    r"^(?:mas |but |ok )?(?:(?:e|and) (?:pr[ao]s?|para|p|[nd]?[oa]s?|em|de|com|por"
    r"|for|to|in|on|with|by|the)|what about|how about)\b"
)
# "E ela é leve?" asks something else of the same.
PRONOUN = re.compile(
    r"\b(?:[dn]?el[ea]s?|[dn]?ess[ea]s?(?= (?:ai|aqui|e|tem|vem|serve|modelo|produto)\b|\W*$)"
    r"|it|its|they|them|th(?:is|at) one|that(?= take| cost|\W*$))\b"
)
DUMMY_IT = re.compile(r"\bit (?:\w+ ){0,2}(?:to|if)\b")
# "Essa aqui é bivolt?" asks of what the customer has before them, and "essa semana" does not.
DEMONSTRATIVE = re.compile(
    r"\b(?:[dn]?(?:ess[ea]|este)s?|[dn]estas?|estas?(?= (?:aqui|peca|e)\b)|this|these)\b"
    r"(?! (?:semana|mes|ano|dia|fim|final|feriado|horario|momento|caso|sabado|domingo|pedido|compra"
    r"|loja|site|week|weekend|month|year|morning|evening|case|order|purchase|shop|store)s?\b)"
)
NAME = re.compile(r"[A-HJ-Z]|.*\d")
MOST_OWN_TERMS = 3


def leans_on_earlier(text: str) -> bool:
    """For a text that reads as a whole question, but is too short to name what it is about."""
    plain = fold(text)
    has_pronoun = PRONOUN.search(plain) and not DUMMY_IT.search(plain)
    length = len(Question.of(text).concepts)
    if length <= 1 and SAME_QUESTION.match(plain):
        return True
    return length <= MOST_OWN_TERMS and bool(has_pronoun and not specifics_in(text))


def points_at_the_page(chat: Chat, question: str, earlier: str) -> bool:
    """`earlier` is the question that it would otherwise continue, if any."""
    plain = fold(question)
    if DEMONSTRATIVE.search(plain):
        return True
    before = [turn.page for turn in chat.turns if turn.author == "customer" and not turn.pending]
    has_moved = before[-1:] != [chat.page]
    has_pronoun = PRONOUN.search(plain) and leans_on_earlier(question)
    return bool(has_pronoun) and (has_moved or not earlier)


def taken_over(chat: Chat, earlier: str, follow_up: str) -> str:
    return earlier if SAME_QUESTION.match(fold(follow_up)) else subject_of(chat, earlier)


def subject_of(chat: Chat, earlier: str) -> str:
    """The words of an earlier question that name a thing, and not what was asked about it.

    They are those that the reply's opening repeats, since that names its article.
    """
    reply = next((turn.text for turn in reversed(chat.turns) if turn.author == "ai"), "")
    asked = [turn.text for turn in chat.turns if turn.author == "customer" and not turn.pending]
    # Since then, "and the larger one?" may have changed the subject.
    words = list(
        dict.fromkeys(word.strip("?!.,") for word in " ".join([earlier, *asked[-1:]]).split())
    )
    in_reply = set(re.findall(r"\w+", fold(reply)))
    names = [w for w in words[1:] if NAME.match(w) and in_reply >= set(re.findall(r"\w+", fold(w)))]
    for part in (reply.partition("\n")[0], reply):
        held = set(terms_in_order(part))
        if shared := [word for word in words if held.intersection(terms_in_order(word))]:
            return " ".join(word for word in words if word in shared or word in names)
    return earlier
