"""Removes the words that a line is drawn through, or that a reviewer covered."""

from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from retrieval.extraction.pdf.boxes import Box
from retrieval.extraction.pdf.model import Page, Rule, Span
from retrieval.extraction.pdf.words import PageText

# Above the baseline, as shares of the font's size. An underline lies below it.
LOWEST, HIGHEST = 0.15, 0.5


def remove_struck(page: Page, strokes: list[Rule], text: PageText) -> None:
    strokes = sorted(strokes)
    heights = [stroke.at for stroke in strokes]
    crossed: dict[Rule, list[Span]] = defaultdict(list)
    for word in page.words:
        first, last = (bisect(heights, word.y - share * word.size) for share in (HIGHEST, LOWEST))
        for stroke in strokes[first:last]:
            if stroke.start < word.right and word.left < stroke.end:
                crossed[stroke].append(word)
    strikes: dict[int, list[Rule]] = defaultdict(list)
    for stroke, words in crossed.items():
        # A table's border or a chart's grid runs on beyond the words that it crosses.
        left, right = min(word.left for word in words), max(word.right for word in words)
        if max(left - stroke.start, stroke.end - right) < words[0].size:
            for word in words:
                strikes[id(word)].append(stroke)
        else:
            page.has_marked_text |= any(_is_struck(word, [stroke]) for word in words)
    kept = []
    for word in page.words:
        # A strike may end inside a word, as where a new price touches the old one.
        letters = text.letters(word) if id(word) in strikes else []
        rest = [each for each in letters if not _is_struck(each, strikes[id(word)])]
        page.has_unseen_text |= len(rest) < len(letters)
        kept += rest if len(rest) < len(letters) else [word]
    page.words = kept


def remove_covered(page: Page, covers: list[Box]) -> None:
    def is_covered(word: Span) -> bool:
        return any(
            box.holds((word.left + word.right) / 2, word.y - 0.3 * word.size) for box in covers
        )

    kept = [word for word in page.words if not is_covered(word)]
    page.has_unseen_text |= len(kept) < len(page.words)
    page.words = kept


def has_overprinting(words: list[Span]) -> bool:
    """As when an editor types a new price over the old one. An accent may be a word of its own."""
    placed = sorted(
        (round(word.y), word.left, word.right, word.size)
        for word in words
        if word.text[0].isalnum()
    )
    return any(
        y == next_y and min(right, next_right) - next_left > 0.4 * size
        for (y, _, right, size), (next_y, next_left, next_right, _) in pairwise(placed)
    )


def _is_struck(letter: Span, strikes: list[Rule]) -> bool:
    # A line under a raised letter, as in "nº", is at a strike's height for the rest of the word.
    middle = (letter.left + letter.right) / 2
    return any(strike.reaches(middle) and strike.at < letter.y for strike in strikes)
