"""XLSX, through openpyxl."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.escape import unescape

from retrieval.extraction import limits
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.cleaning import with_address
from retrieval.extraction.problems import refusal
from retrieval.extraction.sheets.display import Display
from retrieval.extraction.sheets.grid import Entry, Place, Sheet
from retrieval.extraction.sheets.workbook import assemble_sheets

STRICT, USUAL = b"http://purl.oclc.org/ooxml/", rb"http://schemas.openxmlformats.org/\1/2006/"
# openpyxl's copy of the accounting format lacks the semicolons between its sections.
MENDED = {BUILTIN_FORMATS[44]: BUILTIN_FORMATS[44].replace("_)_(", "_);_(").replace(")_(", ");_(")}


def read(path: Path, language: str) -> Extraction:
    with zipfile.ZipFile(path) as archive:
        _check_size(archive)
        settings = archive.read("xl/workbook.xml")
        data = _as_usual(archive) if STRICT in settings else path.read_bytes()
    formulas, sources = _load(data)
    cells = [cell for source in sources for cell in _cells(source) if cell.value is not None]
    display = Display.of(
        {cell.number_format for cell in cells},
        (str(cell.value) for cell in cells if cell.data_type == "s"),
        language,
    )
    pairs = list(zip(sources, formulas, strict=True))
    results = (c.value for source, places in pairs for c in _cells(source) if _place(c) in places)
    # Programs that export formulas save 0 as their result, and ask Excel to work them out.
    has_results = b'fullCalcOnLoad="1"' not in settings or any(results)
    return assemble_sheets(_sheet(source, places, has_results, display) for source, places in pairs)


def _as_usual(archive: zipfile.ZipFile) -> bytes:
    """A file saved as "Strict Open XML" has the same parts under names that openpyxl ignores."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, re.sub(STRICT + rb"(\w+)/", USUAL, archive.read(name)))
    return output.getvalue()


def _check_size(archive: zipfile.ZipFile) -> None:
    """Counted in the raw XML, because loading that many cells would take minutes."""
    parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
    if sum(part.count(b"</v>") + part.count(b"</is>") for part in parts) > limits.MAX_CELLS:
        raise refusal("too_many_cells", limit=limits.MAX_CELLS)


def _load(data: bytes) -> tuple[list[set[Place]], list[Any]]:
    """Where each sheet has formulas, and the sheets. One reading gives formulas or results."""
    sources = _shown_sheets(data, data_only=False)
    formulas = [{_place(c) for c in _cells(each) if c.data_type == "f"} for each in sources]
    if any(formulas):
        sources.clear()
        sources = _shown_sheets(data, data_only=True)
    return formulas, sources


def _shown_sheets(data: bytes, data_only: bool) -> list[Any]:
    # It warns of each feature that it would lose on saving.
    with io.BytesIO(data) as file, warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(file, data_only=data_only, keep_links=False, rich_text=True)
    return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _cells(source: Any) -> Iterable[Any]:
    # Its public ways also make every empty cell, and one stray value may imply billions.
    return source._cells.values()


def _place(cell: Any) -> Place:
    return cell.row - 1, cell.column - 1


def _sheet(source: Any, formulas: set[Place], has_results: bool, display: Display) -> Sheet:
    sheet = Sheet(source.title)
    sheet.hidden_rows = {number - 1 for number, row in source.row_dimensions.items() if row.hidden}
    sheet.hidden_columns = set(_hidden_columns(source))
    sheet.merges = [
        (range(each.min_row - 1, each.max_row), range(each.min_col - 1, each.max_col))
        for each in source.merged_cells.ranges
    ]
    for cell in _cells(source):
        lacks_result = cell.data_type == "n" and (cell.value is None or not has_results)
        if cell.data_type == "e" or (lacks_result and _place(cell) in formulas):
            sheet.failed.append(_place(cell))
        elif cell.value is not None:
            _put(sheet, cell, display)
    return sheet


def _hidden_columns(source: Any) -> Iterator[int]:
    for columns in source.column_dimensions.values():
        if columns.hidden:
            yield from range(columns.min - 1, columns.max)


def _put(sheet: Sheet, cell: Any, display: Display) -> None:
    value, font = cell.value, cell.font
    if isinstance(value, CellRichText):
        kept = [
            run for run in value if not (run.font if isinstance(run, TextBlock) else font).strike
        ]
        sheet.has_struck_text |= len(kept) < len(value)
        value = "".join(map(str, kept))
    elif font.strike:
        sheet.has_struck_text = True
        return
    is_text = isinstance(value, str)
    code = MENDED.get(cell.number_format, cell.number_format)
    text = display.text(unescape(value) if is_text else value, code)
    if cell.hyperlink and cell.hyperlink.target:
        text = with_address(text, cell.hyperlink.target)
    sheet.put(_place(cell), Entry(text, is_text, bool(font.b)))
