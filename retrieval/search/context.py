"""The block of passages that a model reads."""

import math
from collections.abc import Sequence
from dataclasses import replace

from retrieval.language.sentences import split_sentences
from retrieval.search.results import Hit

START = "---CONTEXT START---"
END = "---CONTEXT END---"
DOCUMENT = "---DOCUMENT---"
# Every model counts differently. This is on the high side for Portuguese and English prose.
BYTES_PER_TOKEN = 3


def count_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / BYTES_PER_TOKEN)


def render(hits: Sequence[Hit], first_number: int = 1) -> str:
    passages = [
        f"{DOCUMENT}\nSource: {hit.title}\nPassage: {number}\n{hit.text}"
        for number, hit in enumerate(hits, first_number)
    ]
    return "\n".join([START, *passages, END]) if passages else ""


def fit(hits: Sequence[Hit], *, max_tokens: int, max_passages: int, first_number: int) -> list[Hit]:
    """Whole passages, best first, and then as many whole sentences of the next as there is room.

    One whose first sentence is already too long is passed over.
    """
    used: list[Hit] = []

    def fits(hit: Hit) -> bool:
        return count_tokens(render([*used, hit], first_number)) <= max_tokens

    for hit in hits[:max_passages]:
        if fits(hit):
            used.append(hit)
        elif shortened := list(filter(fits, _openings(hit))):
            return [*used, shortened[-1]]
    return used


def _openings(hit: Hit) -> list[Hit]:
    """The passage up to the end of each of its sentences. Its heading alone is not one."""
    end = len(hit.text.partition("\n")[0]) if hit.section else 0
    openings = []
    for sentence in split_sentences(hit.text[end:]):
        end = hit.text.index(sentence, end) + len(sentence)
        openings.append(replace(hit, text=hit.text[:end]))
    return openings
