"""Cuts a page into regions that are each read from top to bottom."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import mean

from retrieval.extraction.pdf.lines import joined, lines_of, phrases
from retrieval.extraction.pdf.model import Line, Rule, Span

# Narrower than any gutter and wider than most spaces, as a share of the font's size.
GUTTER = 0.7
MAX_GUTTERS_TRIED = 6
MAX_DEPTH = 4


def regions(spans: list[Span], rules: list[Rule], depth: int = 0) -> Iterator[list[Span]]:
    lines = lines_of(spans)
    parts = [phrases(line, GUTTER) for line in lines]
    for gutter in _gutters(parts) if depth < MAX_DEPTH else []:
        if found := _split(lines, parts, gutter, rules):
            for region in filter(None, found):
                yield from regions(region, rules, depth + 1)
            return
    yield spans


def _gutters(lines: list[Line]) -> list[float]:
    """Just left of where many lines begin, away from the margin."""
    starts = Counter(round(part.left) for line in lines for part in line)
    margin = min(starts, default=0)
    common = [x for x, count in starts.most_common() if count >= 2 and x > margin + 60]
    return [x - 2.0 for x in common[:MAX_GUTTERS_TRIED]]


def _split(
    lines: list[Line], parts: list[Line], gutter: float, rules: list[Rule]
) -> list[list[Span]]:
    """The regions in reading order, or none if no text stands in columns at this gutter."""
    crosses = [any(part.left < gutter < part.right for part in line) for line in parts]
    orders = sorted(span.order for line in lines for span in line)
    found: list[list[Span]] = [[]]
    for is_crossed, run in groupby(zip(crosses, lines, strict=True), key=lambda pair: pair[0]):
        run_lines = [line for _, line in run]
        for band in [run_lines] if is_crossed else _bands(run_lines):
            spans = [span for line in band for span in line]
            left = [span for span in spans if span.left < gutter]
            right = [span for span in spans if span.left >= gutter]
            own = [span.order for span in spans]
            # A few lines whose spaces happen to line up are drawn among many others.
            is_whole = bisect(orders, max(own)) - bisect(orders, min(own)) < 1.5 * len(own)
            may_be = not is_crossed and (is_whole or len(band) > 4)
            if may_be and _are_columns(left, right, gutter, rules):
                found += [left, right, []]
            else:
                found[-1] += spans
    return found if len(found) > 1 else []


def _bands(lines: list[Line]) -> list[list[Line]]:
    """Columns end at a heading that the file draws after both of them."""
    bands = [[lines[0]]]
    drawn, right = 0, 0.0
    for above, line in pairwise(lines):
        drawn = max(drawn, *(span.order for span in above))
        right = max(right, above[-1].right)
        first = line[0]
        stands_out = first.size > 1.15 * above[0].size or joined(line).is_bold > above[0].is_bold
        is_heading = stands_out and first.y - above[0].y > 1.5 * first.size
        if is_heading and first.order > drawn and line[-1].right < right and len(phrases(line)) < 2:
            bands.append([])
        bands[-1].append(line)
    return bands


def _are_columns(left: list[Span], right: list[Span], gutter: float, rules: list[Rule]) -> bool:
    sides = [lines_of(span for span in side if not span.table) for side in (left, right)]
    if len(sides[0]) < 2 or not sides[1]:
        return False
    first, second = ([joined(line) for line in side] for side in sides)
    words = [mean(len(line.text.split()) for line in side) for side in (first, second)]
    # Tables are drawn row by row, so a side that is drawn whole is a column.
    turns = [span.left < gutter for span in sorted(left + right, key=lambda span: span.order)]
    crossings = sum(one != other for one, other in pairwise(turns))
    if crossings == 1 and len(second) > 1:
        return min(words) >= 2.5 and not all(map(_is_tabular, sides))
    if min(words) < 3.5 or len(first) < 3 or len(second) < 2 or _is_tabular(sides[0]):
        return False
    top, bottom = first[0].y, first[-1].y
    if sum(top < rule.at < bottom and rule.reaches(gutter) for rule in rules) >= 2:
        return False
    return not _are_rows(first, second, by_cell=crossings < 1.4 * min(len(first), len(second)))


def _is_tabular(lines: list[Line]) -> bool:
    return sum(len(phrases(line, gap=1.5)) > 1 for line in lines) > len(lines) / 2


def _are_rows(left: list[Span], right: list[Span], by_cell: bool) -> bool:
    """Whether each thing on the right belongs to what stands beside it."""
    starts = [_paragraph_starts(side) for side in (left, right)]
    is_headed = left[0].is_bold and right[0].is_bold and abs(left[0].y - right[0].y) < 2
    is_headed = is_headed or max(len(left[0].text), len(right[0].text)) < 15
    asks = sum(line.text.endswith(("?", ":")) for line in left)
    wraps = mean(line.text[0].islower() for line in left + right) > 0.25
    if not wraps:
        return is_headed or asks > len(left) / 2 or mean(len(line.text) for line in left) < 25
    shared = len(starts[0] & starts[1])
    is_in_step = shared >= max(2, 0.8 * min(map(len, starts)))
    return is_in_step and (is_headed or by_cell or asks >= shared)


def _paragraph_starts(lines: list[Span]) -> set[int]:
    return {round(line.y) for above, line in pairwise(lines) if line.y - above.y > 1.55 * line.size}
