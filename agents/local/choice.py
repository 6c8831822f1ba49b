"""Compares a search's passages with each other."""

import math
import re

from agents.local.spelling import plain_words
from inbox.language import detect_language

# A passage in the customer's language may score this much less than a foreign one and still win.
LANGUAGE_ALLOWANCE = 0.15
COPY_OVERLAP = 0.6


def is_copy_or_translation(first: str, second: str) -> bool:
    # Look-alike products differ in little but their figures.
    if set(re.findall(r"\d+", first)) != set(re.findall(r"\d+", second)):
        return False
    if {detect_language([first], ""), detect_language([second], "")} == {"en", "pt-br"}:
        return True
    ours, theirs = set(plain_words(first)), set(plain_words(second))
    return len(ours & theirs) >= COPY_OVERLAP * len(ours | theirs)


def log_odds(score: float) -> float:
    score = min(max(score, 1e-6), 1 - 1e-6)
    return math.log(score / (1 - score))
