"""A model can be talked into repeating a visitor, who could thus write to anybody's address."""

import re
from collections.abc import Iterable

from tenants.lib.text import fold

OMITTED = "[…]"
# Fewer would also catch an answer that begins by restating the question.
SHORTEST_ECHO = 8
WORD = re.compile(r"\w+")
# Whatever a mail program might make clickable, and so any ending of a domain.
LINK = re.compile(
    r"""(?:\b(?:https?://|mailto:|tel:)|(?<![\w@.-])(?=[\w@.-]+\.[^\W\d_]{2}))[^\s<>()\[\]"“”]+""",
    re.IGNORECASE,
)
AFTER_A_LINK = ".,;:!?*_`'’"


def without_echoes(text: str, *, theirs: Iterable[str], ours: Iterable[str]) -> str:
    """Drops long runs of the visitor's words, and any link, unless the organization wrote it."""
    our_text = "\n".join(ours)
    echoes = {run for each in theirs for run in _runs(each)} - set(_runs(our_text))
    return _without_runs(_without_links(text, our_text), echoes)


def _without_links(text: str, our_text: str) -> str:
    known = {_plain(link) for link in LINK.findall(our_text)}

    def checked(found: re.Match[str]) -> str:
        link = found[0].rstrip(AFTER_A_LINK)
        return found[0] if _plain(link) in known else OMITTED + found[0][len(link) :]

    return LINK.sub(checked, text)


def _plain(link: str) -> str:
    return re.sub(r"^(https?://|mailto:)", "", link.lower()).strip(AFTER_A_LINK + "/")


def _without_runs(text: str, echoes: set[tuple[str, ...]]) -> str:
    words = list(WORD.finditer(text))
    pieces: list[str] = []
    kept_from = 0
    for place, run in enumerate(_runs(text)):
        if run in echoes:
            if words[place].start() >= kept_from:  # or it carries on the run before
                pieces += [text[kept_from : words[place].start()], OMITTED]
            kept_from = words[place + SHORTEST_ECHO - 1].end()
    return "".join(pieces) + text[kept_from:]


def _runs(text: str) -> list[tuple[str, ...]]:
    words = [fold(word) for word in WORD.findall(text)]
    starts = range(len(words) - SHORTEST_ECHO + 1)
    return [tuple(words[start : start + SHORTEST_ECHO]) for start in starts]
