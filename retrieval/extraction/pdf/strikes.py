"""Removes the words that a line is drawn through."""

from bisect import bisect
from collections import defaultdict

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
    kept = []
    for word in page.words:
        # A strike may end inside a word, as where a new price touches the old one.
        letters = text.letters(word) if id(word) in strikes else []
        rest = [each for each in letters if not _is_struck(each, strikes[id(word)])]
        page.has_unseen_text |= len(rest) < len(letters)
        kept += rest if len(rest) < len(letters) else [word]
    page.words = kept


def _is_struck(letter: Span, strikes: list[Rule]) -> bool:
    # A line under a raised letter, as in "nº", is at a strike's height for the rest of the word.
    middle = (letter.left + letter.right) / 2
    return any(strike.reaches(middle) and strike.at < letter.y for strike in strikes)
