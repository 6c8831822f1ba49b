"""Tables whose cells are boxed in by drawn lines."""

from bisect import bisect
from collections import defaultdict
from itertools import pairwise

from retrieval.extraction.pdf.lines import joined, lines_of
from retrieval.extraction.pdf.model import Page, Rule, Span, Table
from retrieval.extraction.pdf.paragraphs import cell_text
from retrieval.extraction.tables import Cell

SLACK = 4.0
Place = tuple[int, int]


def with_ruled_tables(page: Page) -> list[Span]:
    """The page's words, with one span in place of all those of each table."""
    spans = page.words
    for grid in sorted(_grids(page), key=lambda grid: grid.ys[-1] - grid.ys[0]):
        inside = [span for span in spans if grid.holds(span)]
        if inside and (table := grid.table(inside)):
            first = inside[0]
            place = Span("", grid.xs[0], grid.xs[-1], grid.ys[0], first.size, False, first.order)
            place.table = table
            spans = [*(span for span in spans if not grid.holds(span)), place]
    return spans


def _grids(page: Page) -> list["_Grid"]:
    groups: list[tuple[set[Rule], set[Rule]]] = []
    for vertical in page.verticals:
        crossed = {
            rule
            for rule in page.horizontals
            if rule.reaches(vertical.at, SLACK) and vertical.reaches(rule.at, SLACK)
        }
        verticals = {vertical}
        for group in [group for group in groups if group[0] & crossed]:
            groups.remove(group)
            crossed |= group[0]
            verticals |= group[1]
        if crossed:
            groups.append((crossed, verticals))
    grids = (_Grid(*group) for group in groups)
    return [grid for grid in grids if len(grid.xs) > 2 and len(grid.ys) > 1]


def _borders(rules: set[Rule], across: set[Rule]) -> list[float]:
    """Where the rules lie, and the table's edges even if they are not drawn."""
    places = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in across), max(rule.end for rule in across)
    return [start] * (start < places[0] - 8) + places + [end] * (end > places[-1] + 8)


def _middle(span: Span) -> tuple[float, float]:
    return (span.left + span.right) / 2, span.y - 0.3 * span.size


class _Grid:
    def __init__(self, horizontals: set[Rule], verticals: set[Rule]) -> None:
        self.xs, self.ys = _borders(verticals, horizontals), _borders(horizontals, verticals)
        self.walls: dict[float, list[Rule]] = defaultdict(list)
        self.floors: dict[float, list[Rule]] = defaultdict(list)
        for rule in verticals:
            self.walls[rule.at].append(rule)
        for rule in horizontals:
            self.floors[rule.at].append(rule)

    def holds(self, span: Span) -> bool:
        x, y = _middle(span)
        return self.xs[0] < x < self.xs[-1] and self.ys[0] < y < self.ys[-1] and not span.table

    def table(self, words: list[Span]) -> Table | None:
        cells: dict[Place, list[Span]] = defaultdict(list)
        for word in words:
            x, y = _middle(word)
            cells[self._corner(bisect(self.ys, y) - 1, bisect(self.xs, x) - 1)].append(word)
        lines = {place: list(map(joined, lines_of(each))) for place, each in sorted(cells.items())}
        if len({column for _, column in lines}) < 2 or _rows_are_unruled(lines):
            return None
        rows: dict[int, list[Cell]] = defaultdict(list)
        bold: dict[int, bool] = {}
        for (row, column), each in lines.items():
            rows[row].append(Cell(cell_text(each), column, self._width(row, column)))
            bold[row] = bold.get(row, True) and each[0].is_bold
        columns = range(len(self.xs) - 1)
        continued = [not all(self._has_top(row, column) for column in columns) for row in rows]
        first = [each[0] for each in lines.values()]
        return Table(
            rows=list(rows.values()),
            columns=list(pairwise(self.xs)),
            bold_rows=list(bold.values()),
            continued=continued,
            size=first[-1].size,
            is_labelled=(first[0].is_bold and not first[1].is_bold) or first[1].is_filled_in,
        )

    def _has_left(self, row: int, column: int) -> bool:
        middle = (self.ys[row] + self.ys[row + 1]) / 2
        return not column or any(rule.reaches(middle) for rule in self.walls[self.xs[column]])

    def _has_top(self, row: int, column: int) -> bool:
        middle = (self.xs[column] + self.xs[column + 1]) / 2
        return not row or any(rule.reaches(middle) for rule in self.floors[self.ys[row]])

    def _corner(self, row: int, column: int) -> Place:
        """Where the merged cell that covers this place begins."""
        while not self._has_left(row, column):
            column -= 1
        while not self._has_top(row, column):
            row -= 1
        return row, column

    def _width(self, row: int, column: int) -> int:
        later = range(column + 1, len(self.xs) - 1)
        return next((each for each in later if self._has_left(row, each)), later.stop) - column


def _rows_are_unruled(cells: dict[Place, list[Span]]) -> bool:
    """A frame around columns of text, or around many rows with no lines between them."""
    rows = {row for row, _ in cells}
    fresh: dict[int, list[int]] = defaultdict(list)
    for (row, _), lines in cells.items():
        fresh[row].append(sum(not line.text[0].islower() for line in lines))
    is_stacked = any(len(counts) > 1 and min(counts) >= 3 for counts in fresh.values())
    return (is_stacked and len(rows) <= 3) or (len(rows) == 1 and min(map(len, cells.values())) > 5)
