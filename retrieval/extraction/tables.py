"""A table as one piece a row, each value beside the name of its column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from retrieval.extraction.cleaning import one_line
from retrieval.extraction.outline import Piece
from retrieval.extraction.records import Field, faq_entry, labelled

MAX_NAME_CHARACTERS = 80
VALUE = re.compile(r"[-+(]?(?:R\$|US\$|[$€£])? ?\d|https?:|\S+@\S")
PERIOD = re.compile(r"(?:19|20)\d\d|\d[ºª°]\D+")


@dataclass(frozen=True, slots=True)
class Cell:
    """A merged cell is one cell: it sits in its first column and spans the others."""

    text: str
    column: int
    span: int = 1


Row = Sequence[Cell]


def as_row(texts: Sequence[str]) -> Row:
    return [Cell(text, column) for column, text in enumerate(texts)]


def looks_like_names(texts: Sequence[str]) -> bool:
    """Whether a first row that nothing marks as a header names the columns."""
    names = [text for text in texts if text]
    values = [name for name in names if VALUE.match(name) and not PERIOD.fullmatch(name)]
    return (
        len(names) >= 2
        and len(values) <= (len(names) - 1) // 3
        and all(len(name) <= MAX_NAME_CHARACTERS for name in names)
        and not any(name.endswith((".", "?")) and len(name.split()) > 3 for name in names)
        and not (names[0].endswith(":") and not names[1].endswith(":"))
    )


def holds_units(cells: Sequence[str], following: Sequence[str]) -> bool:
    """A row such as ",kg,R$" under the header: no key, and short words above numbers."""
    filled = [pair for pair in zip_longest(cells, following, fillvalue="") if pair[0]]
    return not cells[0] and all(
        len(unit) <= 8 and not unit[0].isdigit() and unit != "-" and value[:1].isdigit()
        for unit, value in filled
    )


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit.strip('()[]')})" if unit else name


def column_names(header: Sequence[Row]) -> dict[int, str]:
    """Stacked header rows make one name, as in "Price Monthly"."""
    names: dict[int, str] = {}
    for cell in (cell for row in header for cell in row):
        text = one_line(cell.text).rstrip(":")[:MAX_NAME_CHARACTERS]
        for column in range(cell.column, cell.column + cell.span):
            names[column] = f"{names.get(column, '')} {text}".strip()
    return names


def unused_names(names: dict[int, str], body: Sequence[Row]) -> Piece:
    """Names over empty columns, as on a blank form, would otherwise appear in no row."""
    filled = (cell for row in body for cell in row if cell.text)
    used = {column for cell in filled for column in range(cell.column, cell.column + cell.span)}
    unused = (name for column, name in names.items() if name and column not in used)
    return Piece(" | ".join(dict.fromkeys(unused)) if used else "")


def row_piece(row: Row, names: dict[int, str]) -> Piece:
    filled = [cell for cell in row if cell.text]
    fields = [field(cell, names) for cell in filled]
    if entry := faq_entry(fields):
        return Piece(entry, is_record=True)
    if len(filled) == 1 and filled[0].span >= len(names) > 1:
        return Piece(filled[0].text)
    if not names and len(filled) == 2:
        fields = [(filled[0].text.rstrip(": "), filled[1].text)]
    if not any("\n" in value for _, value in fields):
        return Piece(labelled(fields, " | "))
    # After a cell of several lines, a bar would seem to belong to its last line.
    return Piece(labelled([(name, _indented(value)) for name, value in fields]))


def _indented(value: str) -> str:
    return ("\n" * value.startswith(("- ", "1. ")) + value).replace("\n", "\n  ")


def field(cell: Cell, names: dict[int, str]) -> Field:
    spanned = (names.get(column) for column in range(cell.column, cell.column + cell.span))
    return " / ".join(dict.fromkeys(filter(None, spanned))), cell.text


def table_pieces(header: Sequence[Row], body: Sequence[Row]) -> Iterator[Piece]:
    if not any(cell.text for row in body for cell in row):
        header, body = [], header
    names = column_names(header)
    return (row_piece(row, names) for row in body)


def keep_merged_rows_together(found: list[Piece], continued: list[bool]) -> Iterator[Piece]:
    """A cell merged downwards is written once, so the rows that it covers must not drift apart."""
    group: list[Piece] = []
    for piece, continues in zip(found, continued, strict=False):
        if group and (piece.is_record or not continues):
            yield _merged(group)
            group = []
        group.append(piece)
    if group:
        yield _merged(group)


def _merged(rows: list[Piece]) -> Piece:
    return Piece("\n".join(row.text for row in rows), is_record=rows[0].is_record)
