"""A sheet's rows as records that keep their headers, among its titles and notes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from retrieval.extraction import tables
from retrieval.extraction.html.flow import without_markup
from retrieval.extraction.outline import Piece
from retrieval.extraction.records import faq_entry, labelled
from retrieval.extraction.sheets import headers
from retrieval.extraction.sheets.grid import Row

# The sheet's name is the heading above these.
SUBTITLE_LEVEL = 3
# How many of the rows below it a row is compared with.
LOOK_AHEAD = 20


def pieces(rows: list[Row]) -> Iterator[Piece]:
    for side in _sides(rows):
        starts = list(_table_starts(side))
        yield from _loose(side[: starts[0]] if starts else side, names_table=len(starts) > 1)
        for start, end in pairwise([*starts, len(side)]):
            yield from _table(side[start:end], is_last=end == len(side))
        yield Piece("", SUBTITLE_LEVEL)


def _below(rows: Sequence[Row], index: int) -> Sequence[Row]:
    return rows[index + 1 : index + 1 + LOOK_AHEAD]


def _sides(rows: list[Row]) -> list[list[Row]]:
    """Tables that stand side by side. One empty column may be mere spacing, so more must tell."""
    used = {column for row in rows if len(row.entries) > 1 for column in row.columns}
    for gap in sorted(column + 1 for column in used if column + 1 not in used)[:-1]:
        left, right = (_cut(rows, gap, is_left) for is_left in (True, False))
        if _are_apart(left, right):
            return [left, *_sides(right)]
    return [rows]


def _are_apart(*sides: list[Row]) -> bool:
    """The right one names its own rows, and repeats a name or has another number of them."""
    left, right = ([row for row in side if len(row.entries) > 1] for side in sides)
    if min(len(left), len(right)) < 2:
        return False
    key = min(right[0].entries)
    if not all(key in row.entries and row.entries[key].is_text for row in right):
        return False
    repeats_a_name = not set(left[0].texts()).isdisjoint(right[0].texts())
    return repeats_a_name or len(sides[0]) < len(right) or len(sides[1]) < len(left)


def _cut(rows: list[Row], gap: int, is_left: bool) -> list[Row]:
    kept, follows_gap = [], False
    for row in rows:
        if entries := {at: entry for at, entry in row.entries.items() if (at < gap) == is_left}:
            kept.append(Row(entries, follows_gap or row.follows_gap))
        follows_gap = not entries
    return kept


def _table_starts(rows: list[Row]) -> Iterator[int]:
    if (first := _first_header(rows)) is None:
        return
    yield first
    body = first + headers.header_rows(rows[first:])
    for index in range(body + 1, len(rows)):
        follows_break = rows[index].follows_gap or len(rows[index - 1].entries) == 1
        if (
            index > body
            and follows_break
            and headers.opens_next_table(rows[index], rows[body - 1], _below(rows, index))
        ):
            yield index
            body = index + headers.header_rows([rows[index], *_below(rows, index)])


def _first_header(rows: list[Row]) -> int | None:
    is_in_list = False
    for index, row in enumerate(rows):
        below = _below(rows, index)
        follows_break = row.follows_gap or len(rows[index - 1].entries) == 1
        may_open = row.is_bold or follows_break or not is_in_list
        if may_open and headers.opens_first_table(row, below):
            return index
        starts_list = _is_like_next(row, below) and not headers.is_title(row, below)
        is_in_list = starts_list or (is_in_list and not follows_break)
    return None


def _is_like_next(row: Row, below: Sequence[Row]) -> bool:
    """Rows of one shape make a list that has no header, so no later one of them is a header."""
    if len(row.entries) < 2 or not below or below[0].follows_gap:
        return False
    return row.entries.keys() == below[0].entries.keys() and not below[0].is_bold


def _loose(rows: list[Row], names_table: bool) -> Iterator[Piece]:
    """Rows under no header. Where a sheet has several tables, a title tells them apart."""
    for row in rows:
        if names_table and row is rows[-1] and len(row.entries) == 1:
            yield Piece(row.texts()[0], SUBTITLE_LEVEL)
        else:
            yield tables.row_piece(_cells(row), {})


def _names(rows: list[Row]) -> tuple[dict[int, str], int]:
    """The names of a table's columns, and how many of its rows they take."""
    if len(rows) > 2:
        rows = [headers.as_if_merged(rows[0], rows[1]), *rows[1:]]
    count = headers.header_rows(rows)
    names = tables.column_names([_cells(row, own=True) for row in rows[:count]])
    first_two = [_texts(row, names) for row in rows[count : count + 2]]
    if len(first_two) < 2 or not tables.holds_units(*first_two):
        return names, count
    units = rows[count].entries.items()
    return names | {
        at: tables.with_unit(names.get(at, ""), unit.text) for at, unit in units
    }, count + 1


def _table(rows: list[Row], is_last: bool) -> Iterator[Piece]:
    names, count = _names(rows)
    repeated, body = [row.texts() for row in rows[:count]], rows[count:]
    key = min(rows[0].columns | rows[count - 1].columns)
    for row, following in zip(body, [*body[1:], None], strict=False):
        if row.texts() in repeated or not "".join(row.texts()).strip("-–—_="):
            continue
        if _is_subtitle(row, following, key, is_last):
            yield Piece(row.texts()[0], SUBTITLE_LEVEL)
        elif len(row.entries) == 1 and (row.follows_gap or len(row.columns) > 1):
            yield Piece("", SUBTITLE_LEVEL)
            yield Piece(row.texts()[0])
        else:
            fields = [tables.field(cell, names) for cell in _cells(row)]
            yield Piece(faq_entry(fields) or labelled(fields), is_record=True)
    if not is_last and len(rows[-1].entries) > 1:
        yield Piece("", SUBTITLE_LEVEL)


def _is_subtitle(row: Row, following: Row | None, key: int, is_last: bool) -> bool:
    """A lone cell over the rows that follow, unlike a row whose other cells are merely blank."""
    (column, entry), *others = row.entries.items()
    if others or not entry.is_text or entry.continues:
        return False
    if following is None:
        return not is_last
    return column <= key and len(following.entries) > 1 and (entry.is_bold or entry.span > 1)


def _cells(row: Row, own: bool = False) -> tables.Row:
    return [
        tables.Cell(without_markup(entry.text), column, entry.span)
        for column, entry in row.entries.items()
        if not (own and entry.continues)
    ]


def _texts(row: Row, names: dict[int, str]) -> list[str]:
    columns = sorted(names.keys() | row.entries.keys())
    return [row.entries[column].text if column in row.entries else "" for column in columns]
