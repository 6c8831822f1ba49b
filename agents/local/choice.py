"""Which of a search's passages to quote, and when none stands out enough."""

import math
from collections.abc import Sequence

from agents.local.spelling import plain_words
from agents.turns import Source
from inbox.language import detect_language

# A passage in the customer's language may score this much less than a foreign one and still win.
LANGUAGE_ALLOWANCE = 0.15
# The lead, in log-odds of the score, that the best document needs over the next one.
MIN_LEAD = 0.25
CERTAIN_SCORE = 0.97
COPY_OVERLAP = 0.6


def by_preference(sources: Sequence[Source], language: str) -> list[Source]:
    def preference(source: Source) -> float:
        foreign = detect_language([source.text], language) != language
        return source.score - LANGUAGE_ALLOWANCE * foreign

    return sorted(sources, key=preference, reverse=True)


def is_toss_up(best: Source, others: Sequence[Source]) -> bool:
    """Whether another document fits as well and says something else.

    Most wrong answers are such ties, so declining them loses fewer right answers than a higher
    minimum score would.
    """
    return best.score < CERTAIN_SCORE and any(
        other.document_id != best.document_id
        and _log_odds(best.score) - _log_odds(other.score) < MIN_LEAD
        and not _is_copy_or_translation(best.text, other.text)
        for other in others
    )


def _is_copy_or_translation(first: str, second: str) -> bool:
    if detect_language([first], "") != detect_language([second], ""):
        return True
    ours, theirs = set(plain_words(first)), set(plain_words(second))
    return len(ours & theirs) >= COPY_OVERLAP * len(ours | theirs)


def _log_odds(score: float) -> float:
    score = min(max(score, 1e-6), 1 - 1e-6)
    return math.log(score / (1 - score))
