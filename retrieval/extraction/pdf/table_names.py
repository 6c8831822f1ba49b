"""Gives a PDF table's rows their column names, also on the pages that it runs on to."""

from collections.abc import Iterator
from dataclasses import replace

from retrieval.extraction.outline import Piece
from retrieval.extraction.pdf.model import Table, overlap
from retrieval.extraction.tables import (
    Row,
    column_names,
    keep_merged_rows_together,
    looks_like_names,
    row_piece,
    unused_names,
)


class TableReader:
    def __init__(self) -> None:
        self.previous: Table | None = None
        self.names: dict[int, str] = {}

    def interrupt(self) -> None:
        """Text has come between, so the next table is another one."""
        self.previous = None

    def pieces(self, table: Table) -> Iterator[Piece]:
        start = int(len(table.rows) > 2 and len(table.rows[0]) == 1 and table.rows[0][0].span > 1)
        end = start + _header_rows(table, start)
        names = column_names(table.rows[start:end])
        inherited = self._inherited(table)
        if inherited and names != inherited and not (names and table.bold_rows[start]):
            names, start, end = inherited, 0, 0
        self.previous, self.names = table, names
        body = [row_piece(row, names) for row in table.rows[end:]]
        banner = [row_piece(row, {}) for row in table.rows[:start]]
        if end > start:
            banner.append(unused_names(names, table.rows[end:]))
        for piece in (*banner, *keep_merged_rows_together(body, table.continued[end:])):
            yield replace(piece, page=table.page)

    def _inherited(self, table: Table) -> dict[int, str]:
        if not self.previous or self.previous.page != table.page - 1:
            return {}
        above = self.previous.columns
        places = [
            max(range(len(above)), key=lambda index: overlap(column, above[index]))
            for column in table.columns
        ]
        if len(set(places)) < len(places):
            return {}
        return {column: self.names[at] for column, at in enumerate(places) if at in self.names}


def _header_rows(table: Table, start: int) -> int:
    rows = table.rows[start:]
    if len(rows) < 2 or (table.is_labelled and not start):
        return 0
    if not (table.bold_rows[start] or _names_columns(rows[0])):
        return 0
    has_groups = any(cell.span > 1 for cell in rows[0])
    is_stacked = table.continued[start + 1] or table.bold_rows[start + 1]
    return 2 if len(rows) > 2 and has_groups and is_stacked else 1


def _names_columns(row: Row) -> bool:
    """Stricter than for a spreadsheet, since code and lists of terms line up too."""
    texts = [cell.text for cell in row]
    is_plain = all(text[0].isalnum() and ": " not in text and text[-1] != "," for text in texts)
    return is_plain and len({text[0].islower() for text in texts}) == 1 and looks_like_names(texts)
