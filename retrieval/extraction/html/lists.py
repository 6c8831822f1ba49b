"""The bullet or number that stands before each item of a list."""

import re
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborNode

from retrieval.extraction.numerals import alphabetic, roman

NUMERALS: dict[str, Callable[[int], str]] = {
    "1": str,
    "a": alphabetic,
    "A": lambda number: alphabetic(number).upper(),
    "i": roman,
    "I": lambda number: roman(number).upper(),
}
INTEGER = re.compile(r"\s*([-+]?\d{1,9})")
# Set on a list whose items have their numbers in their text.
SELF_NUMBERED = "data-self-numbered"


def marked_children(node: LexborNode) -> Iterator[tuple[str, LexborNode]]:
    """Each child with its marker, which ends in a space or is empty."""
    step = -1 if "reversed" in node.attrs else 1
    count = sum(child.tag == "li" for child in node.iter())
    number = _integer(node, "start", count if step < 0 else 1)
    for child in node.iter(include_text=True):
        if child.tag != "li" or SELF_NUMBERED in node.attrs:
            yield "", child
            continue
        number = _integer(child, "value", number)
        kind = child.attrs.get("type") or node.attrs.get("type") or ""
        numeral = NUMERALS.get(kind, str if node.tag == "ol" else None)
        yield f"{numeral(number)}. " if numeral else "- ", child
        number += step


def _integer(node: LexborNode, name: str, default: int) -> int:
    match = INTEGER.match(node.attrs.get(name) or "")
    return int(match[1]) if match else default
