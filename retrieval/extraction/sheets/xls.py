"""XLS, the format of Excel 97 to 2003, through xlrd."""

import sys
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import xlrd

from retrieval.extraction.blocks import Extraction
from retrieval.extraction.cleaning import with_address
from retrieval.extraction.problems import refusal
from retrieval.extraction.sheets.display import Display, Value
from retrieval.extraction.sheets.grid import Entry, Place, Sheet
from retrieval.extraction.sheets.workbook import assemble_sheets

SERIAL_OF_LAST_DAY = 2_958_465


def read(path: Path, language: str) -> Extraction:
    book = _open(path)
    sources = [source for source in book.sheets() if not source.visibility]
    cells = [cell for source in sources for _, cell in _cells(source)]
    display = Display.of(
        {_code(book, cell) for cell in cells},
        (cell.value for cell in cells if cell.ctype == xlrd.XL_CELL_TEXT),
        language,
    )
    return assemble_sheets(_sheet(source, display) for source in sources)


def _open(path: Path) -> Any:
    try:
        return xlrd.open_workbook(path, sys.stderr, formatting_info=True, ragged_rows=True)
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise refusal("password") from error
        if "find workbook" in str(error):
            raise refusal("old_office") from error
        raise


def _cells(source: Any) -> Iterator[tuple[Place, Any]]:
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.ctype not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                yield (row, column), cell


def _code(book: Any, cell: Any) -> str:
    found = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    return (found and found.format_str) or "General"


def _sheet(source: Any, display: Display) -> Sheet:
    book, sheet = source.book, Sheet(source.name)
    sheet.hidden_rows = {number for number, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {number for number, each in source.colinfo_map.items() if each.hidden}
    sheet.merges = [(range(*each[:2]), range(*each[2:])) for each in source.merged_cells]
    for place, cell in _cells(source):
        font = book.font_list[book.xf_list[cell.xf_index].font_index]
        if cell.ctype == xlrd.XL_CELL_ERROR:
            sheet.failed.append(place)
            continue
        value = _value(cell, book.datemode)
        if runs := source.rich_text_runlist_map.get(place):
            value = _unstruck(cell.value, font, runs, book.font_list)
            sheet.has_struck_text |= value != cell.value
        elif font.struck_out:
            sheet.has_struck_text = True
            continue
        text = display.text(value, _code(book, cell))
        if link := source.hyperlink_map.get(place):
            text = with_address(text, link.url_or_path if link.type == "url" else "")
        sheet.put(place, Entry(text, isinstance(value, str), font.weight >= 700))
    return sheet


def _value(cell: Any, date_system: int) -> Value:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype != xlrd.XL_CELL_DATE or not 0 <= cell.value <= SERIAL_OF_LAST_DAY:
        return cell.value
    # So small a serial is a time or a duration, and no day of 1900.
    if cell.value < 61:
        return timedelta(days=cell.value)
    return xlrd.xldate_as_datetime(cell.value, date_system)


def _unstruck(text: str, first_font: Any, runs: list[tuple[int, int]], fonts: list[Any]) -> str:
    starts = [(0, first_font), *((start, fonts[index]) for start, index in runs)]
    ends = [*(start for start, _ in runs), len(text)]
    parts = zip(starts, ends, strict=True)
    return "".join(text[start:end] for (start, font), end in parts if not font.struck_out)
