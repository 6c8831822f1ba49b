"""An HTML table's grid: which cell lies in which column, and which rows name the columns."""

from collections.abc import Callable
from itertools import takewhile

from selectolax.lexbor import LexborNode

from retrieval.extraction.outline import Piece
from retrieval.extraction.tables import (
    Cell,
    Row,
    column_names,
    keep_merged_rows_together,
    looks_like_names,
    table_pieces,
    unused_names,
)

MAX_COLUMN_SPAN = 100

TextOf = Callable[[LexborNode], str]


def holds_data(table: LexborNode) -> bool:
    """False for a table that only lays the page out."""
    rows = [_cells(row) for row in _rows(table)]
    if table.attrs.get("role") == "presentation" or max(map(len, rows), default=0) < 2:
        return False
    if not any(cell.css_first("h1, h2, h3") for row in rows[1:] or rows for cell in row):
        return True
    return any(cell.tag == "th" for cell in rows[0])


def table_rows(table: LexborNode, text_of: TextOf) -> list[Piece]:
    nodes = _rows(table)
    rows, continued = _grid(nodes, text_of)
    start = _banner_rows(rows)
    end = start + _header_rows(nodes[start:], rows[start:], continued[start:])
    # A cell that reaches down from the first rows into the others is a value, not a name.
    if end < len(rows) and continued[end]:
        end = start
    found = [Piece(text_of(child)) for child in table.iter() if child.tag == "caption"]
    found.extend(table_pieces([], rows[:start]))
    if (unused := unused_names(column_names(rows[start:end]), rows[end:])).text:
        found.append(unused)
    body = list(table_pieces(rows[start:end], rows[end:]))
    return [*found, *keep_merged_rows_together(body, continued[-len(body) :])]


def _rows(table: LexborNode) -> list[LexborNode]:
    return [row for section in table.iter() for row in section.iter() if row.tag == "tr"]


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attrs.get(name) or "").strip()[:6]
    return max(int(value), 1) if value.isdecimal() else 1


def _grid(nodes: list[LexborNode], text_of: TextOf) -> tuple[list[Row], list[bool]]:
    """The rows, and for each whether a cell from above reaches down into it."""
    rows: list[Row] = []
    continued = []
    taken_until: dict[int, int] = {}
    for index, node in enumerate(nodes):
        taken_until = {column: end for column, end in taken_until.items() if end > index}
        continued.append(bool(taken_until))
        row, column = [], 0
        for cell in _cells(node):
            while column in taken_until:
                column += 1
            span = min(_span(cell, "colspan"), MAX_COLUMN_SPAN)
            row.append(Cell(text_of(cell), column, span))
            end = index + _span(cell, "rowspan")
            taken_until.update(dict.fromkeys(range(column, column + span), end))
        rows.append(row)
    return rows, continued


def _banner_rows(rows: list[Row]) -> int:
    """How many leading rows are blank, or a title that runs across the table."""
    return len(list(takewhile(lambda row: len(row) < 2 or not any(c.text for c in row), rows)))


def _header_rows(nodes: list[LexborNode], rows: list[Row], continued: list[bool]) -> int:
    if marked := len(list(takewhile(_is_marked_header, nodes))):
        # Word lets people mark every row as a header.
        return marked if marked < len(rows) else 1
    if len(rows) < 2 or _is_labelled_row(nodes[0]):
        return 0
    if not (looks_like_names([cell.text for cell in rows[0]]) or _is_all_bold(nodes[0])):
        return 0
    has_groups = any(cell.span > 1 for cell in rows[0])
    return 2 if len(rows) > 2 and has_groups and continued[1] else 1


def _is_marked_header(row: LexborNode) -> bool:
    cells = [cell for cell in _cells(row) if cell.text(strip=True)]
    in_head = row.parent is not None and row.parent.tag == "thead"
    return in_head or (len(_cells(row)) > 1 and bool(cells) and all(c.tag == "th" for c in cells))


def _is_bold(cell: LexborNode) -> bool:
    bold = "".join(node.text(strip=True) for node in cell.css("b, strong"))
    return cell.tag == "th" or len(bold) >= len(cell.text(strip=True))


def _is_all_bold(row: LexborNode) -> bool:
    return all(map(_is_bold, _cells(row)))


def _is_labelled_row(row: LexborNode) -> bool:
    """A bold label beside a plain value: the names run down the side, not across the top."""
    first, *others = _cells(row)
    return bool(first.text(strip=True)) and _is_bold(first) and not any(map(_is_bold, others))
