"""Search queries for a burst that asks one thing."""

from agents.local.burst import Burst, join
from agents.local.intents import ASKING, Intent
from agents.local.remarks import without_preamble


def first_query(burst: Burst) -> str:
    return f"{burst.antecedent} {burst.question}".strip()


def rewordings(burst: Burst) -> list[str]:
    """What to try when the first query finds nothing: the same words with less around them."""
    asked = [remark for remark in burst.searchable if remark.intent in ASKING]
    if asked:
        queries = [without_preamble(join(asked))]
    else:
        # What looked like a follow-up may have been a new subject.
        queries = [burst.question] if burst.has(Intent.FOLLOW_UP) else []
    return [query for query in queries if query != first_query(burst)]
