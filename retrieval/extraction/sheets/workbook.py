"""A workbook's visible sheets as one document."""

import re
from collections.abc import Iterable, Iterator

from openpyxl.utils import get_column_letter

from retrieval.extraction.blocks import Extraction
from retrieval.extraction.outline import Piece, assemble
from retrieval.extraction.problems import ExtractionError, Problem, refusal
from retrieval.extraction.sheets import layout
from retrieval.extraction.sheets.grid import Sheet

UNNAMED = re.compile(r"(?:sheet|worksheet|plan|planilha|página|folha|hoja|table) ?\d*", re.I)


def assemble_sheets(shown: Iterable[Sheet]) -> Extraction:
    sheets = list(shown)
    warnings = list(_warnings(sheets))
    try:
        return assemble(_pieces(sheets), warnings=warnings)
    except ExtractionError as error:
        if error.problem.code == "empty" and warnings and warnings[0].code == "failed_formulas":
            raise refusal(warnings[0].code, **warnings[0].params) from error
        raise


def _pieces(sheets: list[Sheet]) -> Iterator[Piece]:
    for sheet in sheets:
        if rows := list(sheet.rows()):
            # Not the top level, which would make the name of a lone sheet the document's title.
            yield Piece("" if UNNAMED.fullmatch(sheet.name) else sheet.name, level=2)
            yield from layout.pieces(rows)


def _warnings(sheets: list[Sheet]) -> Iterator[Problem]:
    if failed := [(sheet, at) for sheet in sheets for at in sheet.failed if sheet.shows(at)]:
        sheet, (row, column) = failed[0]
        cell = f"{sheet.name}!{get_column_letter(column + 1)}{row + 1}"
        yield Problem("failed_formulas", {"count": len(failed), "cell": cell})
    partial = [s.name for s in sheets if s.has_struck_text or not all(map(s.shows, s.entries))]
    if partial:
        yield Problem("unseen_cells", {"sheets": ", ".join(partial)})
