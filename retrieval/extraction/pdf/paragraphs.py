"""Rejoins lines into paragraphs, also across columns and pages."""

import re
from collections.abc import Iterator
from itertools import pairwise

from retrieval.extraction.pdf.hyphens import run_on
from retrieval.extraction.pdf.lines import LIST_MARK
from retrieval.extraction.pdf.model import Paragraph, Span, Table

SENTENCE_END = re.compile(r"[.!?:][\"”’)]*$")
SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[A-ZÀ-Ý])|\n")
LABEL = re.compile(r"[A-ZÀ-Ý][\w ]{0,25}: ")
# A narrower block of lines is a list or an address, and its longest line has not wrapped.
SHORTEST_WRAPPED_LINE = 28


def paragraphs(lines: list[Span], margin: float) -> Iterator[Paragraph]:
    """`margin` is where the region's lines end."""
    leading = _leading(lines)
    parts = [lines[0].text]
    first, is_bold = lines[0], lines[0].is_bold
    for above, line in pairwise(lines):
        wraps = _wraps(above, line, margin)
        if _starts_paragraph(above, line, leading, wraps):
            yield Paragraph("".join(parts), first.size, is_bold)
            parts, first, is_bold = [line.text], line, line.is_bold
        else:
            parts[-1] = run_on(parts[-1], line.text) if wraps else f"{parts[-1]}\n"
            parts.append(line.text)
            is_bold = is_bold and line.is_bold
    ends_full = margin - lines[-1].right < 4 * first.size and len(parts) > 1
    yield Paragraph("".join(parts), first.size, is_bold, ends_full=ends_full)


def cell_text(lines: list[Span]) -> str:
    parts = [
        f"{above.text}\n" if _is_item(line) else run_on(above.text, line.text)
        for above, line in pairwise(lines)
    ]
    return "".join(parts) + lines[-1].text


def _leading(lines: list[Span]) -> float:
    """The usual step inside a paragraph, as a share of the font's size."""
    pairs = [pair for pair in pairwise(lines) if pair[0].size == pair[1].size]
    inside = [pair for pair in pairs if pair[1].text[0].islower()]
    steps = sorted((line.y - above.y) / line.size for above, line in inside or pairs)
    return min(steps[len(steps) // 3], 2.6 if inside else 1.5) if steps else 1.3


def _is_item(line: Span) -> bool:
    mark, _, rest = line.text.partition(" ")
    return bool(rest and LIST_MARK.fullmatch(mark))


def _wraps(above: Span, line: Span, margin: float) -> bool:
    """Whether the line was broken only because its next word would not fit."""
    word = line.text.partition(" ")[0]
    needed = (line.right - line.left) * (len(word) + 1) / len(line.text)
    is_full = above.right + needed + above.size > margin
    is_open = not SENTENCE_END.search(above.text)
    if _is_item(line):
        return False
    is_long = len(above.text) >= SHORTEST_WRAPPED_LINE
    if is_open and (above.text[-1] == "-" or (line.text[0].islower() and (is_full or is_long))):
        return True
    return is_full and is_long and not LABEL.match(line.text)


def _starts_paragraph(above: Span, line: Span, leading: float, wraps: bool) -> bool:
    step = (line.y - above.y) / line.size
    if abs(line.size - above.size) > 0.08 * line.size or step > max(leading * 1.2, 1.35):
        return True
    has_ended = bool(SENTENCE_END.search(above.text))
    if above.is_bold != line.is_bold:
        return not (wraps and not has_ended and (line.is_bold or line.text[0].islower()))
    if line.is_bold and not wraps:
        return _is_item(line) or line.text[0].isdigit()
    is_indented = 0.7 * line.size < line.left - above.left < 5 * line.size
    return is_indented and has_ended and not _is_item(above) and not _is_item(line)


def mend_breaks(items: list[Paragraph | Table]) -> None:
    """Finish each sentence that the end of a column or a page cut in two."""
    for index, item in enumerate(items):
        if not (isinstance(item, Paragraph) and item.opens_column):
            continue
        before = _interrupted(items[max(index - 8, 0) : index], item)
        if before is None:
            continue
        # Only that sentence moves, so the rest is still cited with its own page.
        ending, *rest = SENTENCE_BREAK.split(item.text, maxsplit=1)
        if before.page == item.page:
            ending, rest = item.text, []
        before.text = run_on(before.text, ending) + ending
        before.ends_full = item.ends_full and not rest
        item.text = "".join(rest)


def _interrupted(earlier: list[Paragraph | Table], rest: Paragraph) -> Paragraph | None:
    for item in reversed(earlier):
        if isinstance(item, Table):
            return None
        # Footnotes stand between the two halves.
        if not item.text or item.size < 0.92 * rest.size:
            continue
        is_alike = item.size < 1.08 * rest.size and item.is_bold == rest.is_bold
        goes_on = item.ends_full or rest.text[0].islower()
        is_item = LIST_MARK.fullmatch(rest.text.partition(" ")[0])
        is_cut = is_alike and goes_on and not is_item and not SENTENCE_END.search(item.text)
        return item if is_cut else None
    return None
