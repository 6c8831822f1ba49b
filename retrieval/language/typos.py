"""The words that a mistyped one may have been."""

import re

from retrieval.language.stems import stem
from tenants.lib.text import fold

_LONG_WORD = re.compile(r"\b[a-z]{6,20}\b")
_MOST_WORDS = 12
_SOUND_ALIKE = [
    ("s", "z"),
    ("s", "c"),
    ("ss", "c"),
    ("x", "ch"),
    ("g", "j"),
    ("e", "i"),
    ("e", "a"),
    ("m", "n"),
]


def respellings(text: str, term: str) -> set[str]:
    """The stems of the words one slip away from the word of `text` that has this term."""
    words = _LONG_WORD.findall(fold(text))[:_MOST_WORDS]
    word = next((word for word in words if stem(word) == term), "")
    slips = set()
    # A first letter is seldom wrong, and a last one is the stemmer's business.
    for place in range(1, len(word) - 1):
        before, after = word[:place], word[place:]
        slips |= {before + after[1:], before + after[1] + after[0] + after[2:]}
        slips |= {before + letter + after for letter in f"aeiounr{after[0]}"}
        for pair in _SOUND_ALIKE:
            for typed, meant in (pair, pair[::-1]):
                if after.startswith(typed):
                    slips.add(before + meant + after.removeprefix(typed))
    return {meant for meant in map(stem, slips) if len(meant) >= 5} - {term}
