"""Puts a page's link addresses and filled values among its words."""

from collections import defaultdict
from itertools import groupby
from statistics import median

from retrieval.extraction.cleaning import with_address
from retrieval.extraction.pdf.boxes import Box
from retrieval.extraction.pdf.model import Span

PUNCTUATION = '.,;:!?)”"'


def add_addresses(words: list[Span], links: list[tuple[Box, str]]) -> None:
    """Once for each link, after its last word, though it wrap over several lines."""
    # By rows of ten points, since an index may have hundreds of links on a page.
    rows: dict[int, list[tuple[Box, str]]] = defaultdict(list)
    for box, address in links:
        first = int(box.bottom // 10)
        for row in range(first, min(int(box.top // 10), first + 100) + 1):
            rows[row].append((box, address))

    def address_of(word: Span) -> str:
        y = word.y - 0.3 * word.size
        place = Box(word.left + 0.3 * word.size, y, word.right - 0.3 * word.size, y)
        return next((address for box, address in rows[int(y // 10)] if box.meets(place)), "")

    for address, run in groupby(words if links else [], key=address_of):
        linked = list(run)
        label = "".join(word.text for word in linked).rstrip(PUNCTUATION).lstrip('(“"')
        if addition := with_address(label, address).removeprefix(label):
            last = linked[-1]
            end = len(last.text.rstrip(PUNCTUATION))
            last.text = f"{last.text[:end]}{addition}{last.text[end:]}".lstrip()


def value_spans(words: list[Span], values: list[tuple[Box, str]]) -> list[Span]:
    """Each value on the line of the nearest word beside its field, which is its label."""
    size = median(word.size for word in words) if words and values else 10
    spans = []
    for box, text in values:
        middle = box.bottom + min((box.top - box.bottom) / 2, size)
        beside = [word for word in words if abs(word.y - 0.3 * word.size - middle) < 0.6 * size]
        label = min(beside, key=lambda word: abs(word.right - box.left), default=None)
        y = label.y if label else middle + 0.3 * size
        order = label.order if label else max((w.order for w in words if w.y < y), default=0)
        # A field may touch its label, which must not make one word of the two.
        left = box.left + 0.2 * size
        right = max(left, min(box.right - 0.2 * size, left + 0.5 * size * len(text)))
        spans.append(Span(text, left, right, y, size, order=order, is_filled_in=True))
    return spans
