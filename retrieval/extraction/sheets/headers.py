"""Tells which rows of a sheet name its columns, since nothing in the file says so."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from retrieval.extraction.records import names_a_faq
from retrieval.extraction.sheets.grid import Row
from retrieval.extraction.sheets.words import (
    NO_FIGURE,
    is_figure,
    is_measure,
    is_usual_name,
    may_name_a_group,
)
from retrieval.extraction.tables import looks_like_names

MAX_HEADER_ROWS = 3
MAX_NAME_WORDS = 3


def opens_first_table(row: Row, below: Sequence[Row]) -> bool:
    """False for the titles and notes above a table, and for a list with no header."""
    if names_a_faq(row.texts()):
        return True
    if not (body := _wide(below)) or is_title(row, body):
        return False
    if not below[0].follows_gap and _subdivides(below[0], row):
        return len(row.entries) > 1 or _is_lone_group(row, below[0])
    if len(row.entries) < 2 or _is_note(row, body):
        return False
    return _stands_out(row, body) or looks_like_names(row.texts()) or _lists_sizes(row, body)


def opens_next_table(row: Row, header: Row, below: Sequence[Row]) -> bool:
    """Empty rows and subtitles also occur inside a table, so names alone are not enough."""
    if names_a_faq(row.texts()) and _is_terse(row):
        return True
    body = _wide(below)[:1] + _wide(_until_gap(below[1:]))
    if len(row.entries) < 2 or not body or _is_note(row, body) or is_title(row, body):
        return False
    if _figure_columns([row]) or _shares_a_measure(row, body[0]):
        return row.texts()[0] == header.texts()[0] and _lists_sizes(row, body)
    if _has_usual_names(row, body):
        return True
    if _stands_out(row, body) or _subdivides(body[0], row):
        return not any(NO_FIGURE.fullmatch(text) for text in row.texts())
    is_wider, shares_a_name = row.columns - header.columns, set(row.texts()) & set(header.texts())
    return bool(is_wider or shares_a_name) and _is_terse(row) and looks_like_names(row.texts())


def is_title(row: Row, below: Sequence[Row]) -> bool:
    """It stands over a row that names every column with no help, however it is set off."""
    if len(body := _wide(below)) < 2:
        return False
    names, *rest = body
    if not _is_complete(names, rest):
        return False
    if _subdivides(names, row):
        return not _groups_columns(row, rest)
    return _has_usual_names(names, rest) and not _has_usual_names(row, rest)


def header_rows(rows: Sequence[Row]) -> int:
    """More than one where merged cells group the columns, as "Price" over "Cash" and "Card"."""
    count = 1
    while count < min(len(rows) - 1, MAX_HEADER_ROWS) and _subdivides(rows[count], rows[count - 1]):
        count += 1
    return count


def as_if_merged(row: Row, following: Row) -> Row:
    """People also group columns without merging, by leaving blank the cells beside a name."""
    if min(following.entries) <= min(row.entries) or _figure_columns([following]):
        return row
    entries, blanks = dict(row.entries), following.columns - row.columns
    for column in row.entries.keys() & following.entries.keys():
        while column + entries[column].span in blanks:
            entries[column] = replace(entries[column], span=entries[column].span + 1)
    return replace(row, entries=entries)


def _wide(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if len(row.entries) > 1]


def _until_gap(rows: Sequence[Row]) -> list[Row]:
    return list(takewhile(lambda row: not row.follows_gap, rows))


def _is_terse(row: Row) -> bool:
    return all(len(text.split()) <= MAX_NAME_WORDS for text in row.texts())


def _subdivides(row: Row, above: Row) -> bool:
    """It has several cells under a merged one, and none of its own under a single one."""
    own = {column for column, entry in row.entries.items() if not entry.continues}
    under = [own & {*range(at, at + entry.span)} for at, entry in above.entries.items()]
    pairs = zip(under, above.entries.values(), strict=True)
    if any(cells and entry.span == 1 for cells, entry in pairs):
        return False
    return any(len(cells) > 1 for cells in under)


def _is_lone_group(row: Row, following: Row) -> bool:
    """A lone merged cell is a title, unless it is a short name over only the later columns."""
    return min(row.columns) > min(following.columns) and _is_terse(row)


def _is_complete(row: Row, body: Sequence[Row]) -> bool:
    texts = row.texts()
    return (
        row.columns >= body[0].columns
        and len(set(texts)) == len(texts)
        and not any(entry.continues for entry in row.entries.values())
        and (looks_like_names(texts) or _lists_sizes(row, body))
    )


def _groups_columns(row: Row, body: Sequence[Row]) -> bool:
    """Its cells are short names, and one of them stands over nothing but figures."""
    figures = _figure_columns(body)
    return all(map(may_name_a_group, row.texts())) and any(
        figures.issuperset(range(at, at + entry.span)) for at, entry in row.entries.items()
    )


def _has_usual_names(row: Row, body: Sequence[Row]) -> bool:
    """One is enough over figures. Elsewhere it may be a label, as in "Colour" beside "Blue"."""
    usual = {at for at, entry in row.entries.items() if is_usual_name(entry.text)}
    over_figures = usual & _figure_columns(body) - {min(row.entries)}
    return 2 * len(usual) > len(row.entries) or bool(over_figures)


def _lists_sizes(row: Row, body: Sequence[Row]) -> bool:
    """Rising numbers after a name, as "Model", 36, 38 and 40 over their prices."""
    steps, name = _steps(row), row.texts()[0]
    if not steps or min(steps) <= 0 or name.isdecimal():
        return False
    if is_usual_name(name):
        return not any(is_usual_name(each.texts()[0]) for each in body)
    others = (each for each in body if each.texts()[0] != name)
    return _is_even(steps) and not any(_is_even(_steps(each)) for each in others)


def _steps(row: Row) -> list[int]:
    texts = row.texts()[1:]
    numbers = map(int, texts) if all(text.isdecimal() and len(text) < 5 for text in texts) else []
    return [after - before for before, after in pairwise(numbers)]


def _is_even(steps: list[int]) -> bool:
    return len(steps) > 1 and min(steps) == max(steps) > 0


def _shares_a_measure(row: Row, following: Row) -> bool:
    """As "2 days" over "5 days". Over a price, it would be the name of the column."""
    pairs = ((entry, following.entries.get(at)) for at, entry in row.entries.items())
    return any(
        under and is_measure(entry) and is_measure(under) and not is_figure(under)
        for entry, under in pairs
    )


def _is_note(row: Row, body: Sequence[Row]) -> bool:
    first, second, *_ = row.texts()
    if first.endswith(":") and not second.endswith(":"):
        return True
    # A letterhead is a few labelled values, set apart from the table.
    own = len(_until_gap(body)) if len(row.entries) == 2 and not row.is_bold else 0
    following, *rest = body[own if own < min(3, len(body)) else 0 :]
    width, own_width = len(following.entries), len(row.entries)
    if 2 * own_width < width:
        return True
    is_outdone = width > own_width or following.is_bold > row.is_bold
    return is_outdone and not _has_usual_names(row, body) and _is_plainly_header(following, rest)


def _is_plainly_header(row: Row, body: Sequence[Row]) -> bool:
    if names_a_faq(row.texts()) or _stands_out(row, body):
        return bool(body)
    return (
        bool(body)
        and not _figure_columns([row])
        and _is_terse(row)
        and looks_like_names(row.texts())
    )


def _stands_out(row: Row, body: Sequence[Row]) -> bool:
    """In bold, or in words over columns of figures: "1 kg" and "2 kg" over their prices."""
    if row.is_bold and not all(each.is_bold for each in body[:MAX_HEADER_ROWS]):
        return True
    figures = _figure_columns(body) & row.columns
    return bool(figures) and not _figure_columns([row]) and not _is_label(row)


def _is_label(row: Row) -> bool:
    """As "Opening hours" beside "9 to 5", in a list with no header."""
    return len(row.entries) == 2 and not looks_like_names(row.texts())


def _figure_columns(rows: Sequence[Row]) -> set[int]:
    leaning: Counter[int] = Counter()
    for row in rows:
        leaning.update({at: 1 if is_figure(entry) else -1 for at, entry in row.entries.items()})
    return set(+leaning)
