"""Search queries for a burst that asks one thing."""

from agents.local.burst import Burst, join, last_question
from agents.local.follow_ups import SAME_QUESTION, subject_of
from agents.local.intents import ASKING, Intent
from agents.local.remarks import without_preamble
from agents.turns import Chat
from tenants.lib.text import fold


def first_query(burst: Burst) -> str:
    return f"{burst.antecedent} {burst.question}".strip()


def guesses(chat: Chat, burst: Burst) -> list[str]:
    """What looked like a new question may be about the last one's subject, and the reverse."""
    if burst.antecedent:
        return [burst.question] if SAME_QUESTION.match(fold(burst.question)) else []
    earlier = last_question(chat)
    return [f"{subject_of(chat, earlier)} {burst.question}"] if earlier else []


def rewordings(burst: Burst) -> list[str]:
    """What to try when the first query finds nothing: the same words with less around them."""
    asked = [remark for remark in burst.searchable if remark.intent in ASKING]
    if asked and not burst.antecedent:
        queries = [without_preamble(join(asked))]
    else:
        # What looked like a follow-up may have been a new subject.
        queries = [burst.question] if asked or burst.has(Intent.FOLLOW_UP) else []
    return [query for query in queries if query != first_query(burst)]
