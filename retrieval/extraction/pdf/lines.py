"""Puts words together into lines, by where they stand and not by when they were drawn."""

import re
from collections.abc import Iterable
from dataclasses import replace

from retrieval.extraction.pdf.model import Line, Span

LIST_MARK = re.compile(r"[•◦▪■●○‣·*–—✓✔➢►-]|\(?(?:\d{1,3}(?:\.\d+)*|[a-z]|[ivx]{2,4})[.)]")
# Gaps, as shares of the font's size.
WORD_GAP = 0.1
CELL_GAP = 0.9


def lines_of(spans: Iterable[Span]) -> list[Line]:
    lines: list[Line] = []
    anchor = None
    for span in sorted(spans, key=lambda span: span.y):
        if anchor and _shares_line(anchor, span):
            lines[-1].append(span)
            anchor = max(anchor, span, key=lambda each: (each.size, len(each.text) > 1))
        else:
            lines.append([span])
            anchor = span
    return [sorted(line, key=lambda span: span.left) for line in lines]


def _shares_line(upper: Span, lower: Span) -> bool:
    # A raised mark stands further from the baseline than a lowered one does.
    reach = 0.55 * min(lower.size, 2 * upper.size) if lower.size > upper.size else 0.45 * lower.size
    return lower.y - upper.y <= reach and not (upper.table or lower.table)


def joined(line: Line) -> Span:
    if len(line) == 1:
        return line[0]
    main = max(line, key=lambda span: (len(span.text) > 1, span.size))
    parts, previous = [line[0].text], line[0]
    for span in line[1:]:
        # Some programs make bold text by printing it twice.
        if span.text == previous.text and span.left - previous.left < 0.1 * span.size:
            continue
        parts += [_between(previous, span), span.text]
        previous = span
    is_bold = all(span.is_bold for span in line if any(map(str.isalnum, span.text)))
    right = max(span.right for span in line)
    return replace(
        main, text="".join(parts), left=line[0].left, right=right, is_bold=is_bold and main.is_bold
    )


def _between(before: Span, after: Span) -> str:
    # The file's own space counts even where slanted letters overhang it.
    is_spaced = after.order == before.order + len(before.text) + 1 and after.y == before.y
    if is_spaced or after.left - before.right > WORD_GAP * min(before.size, after.size):
        return " "
    # Without a mark, "R$ 99" and a footnote's "1" would read as 991.
    rise = (before.y - after.y) / max(before.size, after.size)
    if abs(rise) < 0.08 or not after.text[0].isdigit():
        return ""
    if rise > 0 and after.size <= before.size and (rise > 0.2 or before.text[-1].isdigit()):
        return "^"
    if not before.text[-1].isdigit():
        return ""
    return "_" if after.size < before.size else " "


def phrases(line: Line, gap: float = CELL_GAP) -> Line:
    """The parts of a line that wide gaps set apart. A bullet stays with its text."""
    groups = [[line[0]]]
    for span in line[1:]:
        last = groups[-1][-1]
        distance = (span.left - last.right) / max(span.size, last.size)
        is_marked = len(groups[-1]) == 1 and distance < 3 and LIST_MARK.fullmatch(last.text)
        if distance < gap or (is_marked and (last is line[0] or last.text not in "-–—")):
            groups[-1].append(span)
        else:
            groups.append([span])
    return [joined(group) for group in groups]
