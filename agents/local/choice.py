"""Which of a search's passages to quote, and when none stands out enough."""

import math
from collections.abc import Sequence

from agents.local.spelling import plain_words
from agents.turns import Source
from inbox.language import detect_language

# A passage in the customer's language may score this much less than a foreign one and still win.
LANGUAGE_ALLOWANCE = 0.15
# The best article needs one of these leads, in log-odds of the score: over the second article, or
# over the third. Fitted on three public question sets, for about 86% of replies to be right.
MIN_LEAD = 0.65
MIN_LEAD_OVER_THIRD = 2.0
COPY_OVERLAP = 0.6


def by_preference(sources: Sequence[Source], language: str) -> list[Source]:
    def preference(source: Source) -> float:
        foreign = detect_language([source.text], language) != language
        return source.score - LANGUAGE_ALLOWANCE * foreign

    return sorted(sources, key=preference, reverse=True)


def is_toss_up(best: Source, others: Sequence[Source]) -> bool:
    """Whether the best passage barely leads a crowd of articles that each say something else.

    Most wrong answers come from such a crowd, however high they score, so declining them loses
    fewer right answers than a higher minimum score would. A lone rival often answers too.
    """
    rivals: list[Source] = []
    for other in others:
        if not any(_is_same_article(other, seen) for seen in (best, *rivals)):
            rivals.append(other)
    leads = sorted(_log_odds(best.score) - _log_odds(rival.score) for rival in rivals)
    return len(leads) > 1 and leads[0] < MIN_LEAD and leads[1] < MIN_LEAD_OVER_THIRD


def _is_same_article(first: Source, second: Source) -> bool:
    same_document = first.document_id == second.document_id
    return same_document or _is_copy_or_translation(first.text, second.text)


def _is_copy_or_translation(first: str, second: str) -> bool:
    if detect_language([first], "") != detect_language([second], ""):
        return True
    ours, theirs = set(plain_words(first)), set(plain_words(second))
    return len(ours & theirs) >= COPY_OVERLAP * len(ours | theirs)


def _log_odds(score: float) -> float:
    score = min(max(score, 1e-6), 1 - 1e-6)
    return math.log(score / (1 - score))
