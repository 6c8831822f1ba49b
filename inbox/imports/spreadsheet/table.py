"""A CSV file's rows, whatever program saved it."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import chardet
import ftfy
from django.utils.translation import gettext as _

from inbox.imports.spreadsheet.columns import IDENTIFYING, Meaning, columns_in
from tenants.errors import Refused, TooLarge
from tenants.lib.text import storable

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman")
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SEPARATORS = "\t;,|"
ROWS_ABOVE_HEADINGS = 20
MAX_COLUMNS = 500
END_OF_FILE = "\0"
# An address or a phone, which a heading does not hold.
A_VALUE = re.compile(r"\w@\w|(?:\d[ ().-]{0,2}){10}")
# How programs keep a spreadsheet from reading a value as a number or a formula.
AS_TEXT = re.compile(r"""="(.*)"|'([-+=@\d].*)""")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    headings: list[str]
    columns: dict[Meaning, list[int]]
    rows: list[Row]


def read_table(data: bytes, max_rows: int) -> Table:
    """Reads it all, so that a file which is refused has changed nothing."""
    text = _decode(data)
    separator, top = _find_headings(text)
    below = (row for row in _rows(text, separator) if row.line > top.line)
    # Files that were pasted together repeat their headings.
    rows = list(islice((row for row in below if row.cells != top.cells), max_rows + 1))
    if len(rows) > max_rows:
        message = _("The file has more than %(limit)d rows. Split it into smaller ones.")
        raise TooLarge("too_many_rows", message % {"limit": max_rows}, "file")
    return Table(top.cells, columns_in(top.cells), rows)


def _decode(data: bytes) -> str:
    if data.startswith(WORKBOOKS):
        message = _("This is a workbook. Save it as CSV, and import that.")
        raise Refused("not_csv", message, "file")
    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    return storable(data.decode(guess["encoding"] or "utf-8", "replace")).replace("\ufeff", "")


def _find_headings(text: str) -> tuple[str, Row]:
    """The separator and the row that give the most known headings. Titles may stand above."""
    candidates = []
    for separator in SEPARATORS:
        is_below_headings = False
        with suppress(Refused):
            for row in islice(_rows(text, separator), ROWS_ABOVE_HEADINGS):
                has_values = any(map(A_VALUE.search, row.cells))
                # Further down, "Cliente" and "WhatsApp" are what a row says of someone.
                if has_values and is_below_headings:
                    break
                meanings = columns_in(row.cells)
                if not IDENTIFYING.isdisjoint(meanings):
                    is_below_headings |= not has_values
                    rank = (not has_values, len(meanings), len(row.cells), -row.line)
                    candidates.append((rank, separator, row))
    if not candidates:
        message = _(
            "No row of headings was found. The file needs a column called phone, e-mail or "
            "external id."
        )
        raise Refused("no_headings", message, "file")
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _rows(text: str, separator: str) -> Iterator[Row]:
    # The marker is a row of its own, unless an open quotation mark swallows it.
    lines = io.StringIO(f"{text}\n{END_OF_FILE}", newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    with suppress(csv.Error):  # a cell of absurd length
        for cells in reader:
            if cells == [END_OF_FILE]:
                return
            if cells and cells[-1].endswith(END_OF_FILE):
                break
            if any(cell.strip() for cell in cells):
                yield Row(line, [_clean(cell) for cell in cells[:MAX_COLUMNS]])
            line = reader.line_num + 1
    message = _("Line %(line)d opens a quotation mark that is never closed.")
    raise Refused("unclosed_quote", message % {"line": line}, "file")


def _clean(cell: str) -> str:
    text = cell.strip()
    if not text.isascii():
        text = ftfy.fix_text(text, uncurl_quotes=False, unescape_html=False).strip()
    guarded = AS_TEXT.fullmatch(text)
    return (guarded[1] or guarded[2] or "") if guarded else text
