"""Tables with few lines or none, found by how their text lines up."""

import re
from collections.abc import Iterator
from itertools import pairwise

from retrieval.extraction.pdf.lines import joined, phrases
from retrieval.extraction.pdf.model import Extent, Line, Rule, Span, Table, overlap
from retrieval.extraction.pdf.paragraphs import cell_text
from retrieval.extraction.tables import Cell, Row

# Distances between baselines, as shares of the font's size.
WIDEST_ROW_STEP = 4.0
WIDEST_LINE_STEP = 1.6
MAX_COLUMNS = 60
MINUS = re.compile(r"[-−–] ?(?:R\$|US\$|[$€£])?|(?:R\$|US\$|[$€£]) ?[-−–]")


def with_aligned_tables(lines: list[Line], rules: list[Rule]) -> Iterator[Span | Table]:
    """Each line as one span, and a table in place of the lines that make one."""
    cells = [phrases(line) for line in lines]
    start = 0
    while start < len(lines):
        end = _table_end(cells, start)
        if table := _table(cells[start:end], rules):
            yield table
        else:
            yield from (line[0].table or joined(line) for line in lines[start:end])
        start = end


def continuation(lines: list[Line], above: Table, rules: list[Rule]) -> tuple[Table | None, int]:
    """The opening lines as rows in the columns of an earlier table, and how many they are."""
    cells = [phrases(line) for line in lines]
    cells = cells[: _table_end(cells, 0)] if cells else []
    if not cells or not fits(cells[0], above.columns) or cells[0][0].size > 1.15 * above.size:
        return None, 0
    return _in_columns(cells, above.columns, rules), len(cells)


def fits(line: Line, columns: list[Extent]) -> bool:
    """Whether each of its cells lines up with a column of its own, by an edge or the middle."""
    places = [_under(cell, columns) for cell in line]
    if any(len(place) != 1 for place in places) or not 1 < len({p[0] for p in places}) == len(line):
        return False
    offsets = (
        (cell.left - columns[place[0]][0], cell.right - columns[place[0]][1])
        for cell, place in zip(line, places, strict=True)
    )
    is_header = _is_header(line)
    return is_header or all(
        min(abs(left), abs(right), abs(left + right) / 2) < 3 or left > 0 > right
        for left, right in offsets
    )


def _table_end(lines: list[Line], start: int) -> int:
    end = start + 1
    widest = lines[start]
    if not 2 <= len(widest) <= MAX_COLUMNS:
        return end
    for index in range(start + 1, len(lines)):
        line, above = lines[index], lines[index - 1]
        step = (line[0].y - above[0].y) / line[0].size
        spans_columns = any(len(_under(cell, list(map(_extent, widest)))) > 1 for cell in line)
        if line[0].table or step > WIDEST_ROW_STEP or line[0].size > 1.15 * widest[0].size:
            break
        if spans_columns and len(line) < max(3, len(widest) - 1):
            break
        if len(line) > 1:
            if step > 2.2 and _is_header(line) and not _is_header(above) and len(line) > 2:
                break
            widest, end = max(widest, line, key=len), index + 1
        elif index - end > 5:
            break
        # Text that follows a table starts at the margin, as its first column does.
        elif line[0].left > widest[0].right or (end == index and _wraps(line[0], step)):
            end = index + 1
    return end


def _wraps(cell: Span, step: float) -> bool:
    return step <= WIDEST_LINE_STEP and cell.text[0].islower()


def _is_header(line: Line) -> bool:
    return all(cell.is_bold and not any(map(str.isdigit, cell.text)) for cell in line)


def _extent(span: Span) -> Extent:
    return span.left, span.right


def _under(cell: Span, columns: list[Extent]) -> list[int]:
    return [index for index, column in enumerate(columns) if overlap(_extent(cell), column) > 0]


def _table(lines: list[Line], rules: list[Rule]) -> Table | None:
    split = [line for line in lines if len(line) > 1]
    if len(split) < 2 or _is_stretched_prose(split):
        return None
    columns = _columns(lines)
    if not 2 <= len(columns) <= MAX_COLUMNS:
        return None
    table = _in_columns(lines, columns, rules)
    return table if len(table.rows) >= 2 else None


def _in_columns(lines: list[Line], columns: list[Extent], rules: list[Rule]) -> Table:
    groups = _row_groups(lines, columns, rules)
    rows = [row_of(group, columns) for group in groups]
    bold = [all(cell.is_bold for line in group for cell in line) for group in groups]
    label, value, *_ = lines[0]
    is_labelled = (label.is_bold and not value.is_bold) or value.is_filled_in
    return Table(rows, columns, bold, [False] * len(rows), label.size, is_labelled)


def _is_stretched_prose(lines: list[Line]) -> bool:
    """Justified lines have wide spaces too, but few of them line up."""
    gaps = [[(one.right, other.left) for one, other in pairwise(line)] for line in lines]
    size = lines[0][0].size
    shared = [
        any(overlap(gap, other) > 0.8 * size for other in above)
        for above, below in pairwise(gaps)
        for gap in below
    ]
    is_narrow = all(end - start < 1.6 * size for line in gaps for start, end in line)
    return sum(shared) < 0.6 * len(shared) or (is_narrow and len(lines) < 3)


def _columns(lines: list[Line]) -> list[Extent]:
    columns: list[Extent] = []
    # The fullest lines go first, so that a merged cell cannot fuse two columns.
    for cell in (cell for line in sorted(lines, key=len, reverse=True) for cell in line):
        under = _under(cell, columns)
        if not under:
            columns.append(_extent(cell))
        elif len(under) == 1:
            left, right = columns[under[0]]
            columns[under[0]] = min(left, cell.left), max(right, cell.right)
    return _with_names_over_values(_with_signs_beside_values(sorted(columns), lines), lines)


def _with_signs_beside_values(columns: list[Extent], lines: list[Line]) -> list[Extent]:
    """Accounts set a minus sign at the left of its cell, far from its number."""
    if not any(MINUS.fullmatch(cell.text) for line in lines for cell in line):
        return columns
    merged = columns[-1:]
    for index in reversed(range(len(columns) - 1)):
        own = [
            (cell, following)
            for line in lines
            for cell, following in pairwise([*line, line[-1]])
            if _under(cell, columns) == [index]
        ]
        if own and all(MINUS.fullmatch(sign.text) and n.text[0].isdigit() for sign, n in own):
            merged[0] = columns[index][0], merged[0][1]
        else:
            merged.insert(0, columns[index])
    return merged


def _with_names_over_values(columns: list[Extent], lines: list[Line]) -> list[Extent]:
    """A name set to the left and its numbers set to the right are one column."""
    named = {index for cell in lines[0] for index in _under(cell, columns)}
    filled = {index for line in lines[1:] for cell in line for index in _under(cell, columns)}
    merged = columns[:1]
    is_free = True
    for index in range(1, len(columns)):
        pair = {index - 1, index}
        if is_free and pair & (named - filled) and pair & (filled - named):
            merged[-1], is_free = (merged[-1][0], columns[index][1]), False
        else:
            merged.append(columns[index])
            is_free = True
    return merged


def _row_groups(lines: list[Line], columns: list[Extent], rules: list[Rule]) -> list[list[Line]]:
    middle = (columns[0][0] + columns[-1][1]) / 2
    floors = [rule.at for rule in rules if rule.reaches(middle)]
    steps = [(line[0].y - above[0].y) / line[0].size for above, line in pairwise(lines)]
    # Where rows stand further apart than lines do, the distance tells one from the other.
    padded = min(sorted(steps)[-2:], default=0)
    groups = [[lines[0]]]
    for (above, line), step in zip(pairwise(lines), steps, strict=True):
        is_ruled = any(above[0].y < floor < line[0].y for floor in floors)
        # A short cell may be centred beside a tall one, and so begin on a later line.
        has_begun = any(each[0].left <= columns[0][1] for each in groups[-1])
        is_close = step * 1.2 < padded and (len(line) < len(columns) or not has_begun)
        goes_on = step < 0.9 or is_close or _goes_on(groups[-1][0], line, columns[0])
        if goes_on and step <= WIDEST_LINE_STEP and not is_ruled:
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _goes_on(row: Line, line: Line, first_column: Extent) -> bool:
    if _is_header(row) and not _is_header(line):
        return False
    if line[0].left > first_column[1]:
        return len(line) == 1 or all(any(map(str.isalpha, cell.text)) for cell in line)
    return line[0].text[0].islower() and row[0].text[0].isupper()


def row_of(lines: list[Line], columns: list[Extent]) -> Row:
    parts: dict[int, list[Span]] = {}
    widths: dict[int, int] = {}
    for cell in (cell for line in lines for cell in line):
        under = _under(cell, columns) or [0]
        parts.setdefault(under[0], []).append(cell)
        widths.setdefault(under[0], len(under))
    return [Cell(cell_text(parts[column]), column, widths[column]) for column in sorted(parts)]
