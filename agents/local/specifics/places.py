"""Finds the places that a text names, from places.txt."""

import re
from functools import cache
from pathlib import Path

from tenants.lib.text import fold

_TOWARDS = r"(?:(?<=\bpara )|(?<=\bpara o )|(?<=\bpr[ao] )|(?<=\b(?:em|to|in) )|(?<=\bregiao ))"
# Without its accent, this state is the word "to".
_PARA = re.compile(r"\bpará\b", re.IGNORECASE)
_CAPITALS = re.compile(r"\b[A-Z]{2,3}\b")


def places_in(text: str) -> set[str]:
    names, _holders, pattern = _gazetteer()
    plain = fold(_PARA.sub("para_", text)).replace("-", " ")
    found = {names[name] for name in pattern.findall(plain)}
    # An ordinary word names a place when it heads a row, as in "Norte: 9 dias".
    cells = (cell.strip(" .") for cell in re.split(r"[|:,\n]| e ", plain))
    found |= {names[cell] for cell in cells if cell in names}
    if not text.isupper():
        found |= {names[word] for word in _CAPITALS.findall(text) if word in names}
    return found


def without_places(plain: str) -> str:
    return _gazetteer()[2].sub(" ", plain)


def holders_of(place: str) -> list[str]:
    """The place itself, then each larger one that it lies in."""
    holder = _gazetteer()[1][place]
    return [place, *(holders_of(holder) if holder else ())]


@cache
def _gazetteer() -> tuple[dict[str, str], dict[str, str], re.Pattern[str]]:
    names, holders, patterns = {}, {}, []
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        listed, holder = line.split(">")
        spellings = [name.strip() for name in listed.split(",")]
        place = spellings[0].rstrip("?")
        holders[place] = holder.strip()
        for name in spellings:
            key = name if name.isupper() else fold(_PARA.sub("para_", name)).replace("-", " ")
            names[key.rstrip("?")] = place
            patterns.append((len(key), _TOWARDS + key[:-1] if key.endswith("?") else key))
    longest_first = "|".join(pattern for _length, pattern in sorted(patterns, reverse=True))
    return names, holders, re.compile(rf"\b(?:{longest_first})\b")
