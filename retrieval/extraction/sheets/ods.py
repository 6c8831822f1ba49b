"""ODS, through odfdo. Its cells hold the text that they show."""

from collections.abc import Iterator
from io import BytesIO
from itertools import product
from pathlib import Path

from odfdo import Document, Element

from retrieval.extraction.blocks import Extraction
from retrieval.extraction.cleaning import repair, with_address
from retrieval.extraction.problems import refusal
from retrieval.extraction.sheets.grid import Entry, Sheet
from retrieval.extraction.sheets.workbook import assemble_sheets

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
VALUES = ("string-value", "date-value", "time-value", "boolean-value", "value")
BLANKS = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}


class _Styles:
    """The names of the styles that hide a sheet, embolden and strike through."""

    def __init__(self, document: Document) -> None:
        parts = (document.content.root, document.styles.root)
        self.all = [style for part in parts for style in part.get_elements("//style:style")]
        self.hidden = self._having("@table:display", "='false'")
        self.bold = self._having("@fo:font-weight", "='bold'")
        self.struck = self._having("@style:text-line-through-style", "!='none'")

    def _having(self, attribute: str, test: str) -> set[str]:
        own = {_name(style) for style in self.all if style.xpath(f"*[{attribute}{test}]")}
        heirs = (s for s in self.all if s.get_attribute_string("style:parent-style-name") in own)
        return own | {_name(style) for style in heirs if not style.xpath(f"*[{attribute}]")}


def _name(style: Element) -> str:
    return style.get_attribute_string("style:name") or ""


def read(path: Path, language: str) -> Extraction:
    document = Document(BytesIO(path.read_bytes()))
    if document.manifest.get_elements("//manifest:encryption-data"):
        raise refusal("password")
    styles = _Styles(document)
    return assemble_sheets(
        _sheet(table, styles)
        for table in document.body.get_elements("table:table")
        if table.get_attribute_string("table:style-name") not in styles.hidden
    )


def _runs(parent: Element, query: str, counted: str, most: int) -> Iterator[tuple[range, Element]]:
    """Equal neighbours are stored once, with their number: a million, for the empty rows."""
    start = 0
    for element in parent.get_elements(query):
        end = min(start + _count(element, f"{counted}-repeated"), most)
        yield range(start, end), element
        start = end


def _count(element: Element, name: str) -> int:
    return int(element.get_attribute_string(f"table:number-{name}") or 1)


def _is_hidden(element: Element) -> bool:
    return element.get_attribute_string("table:visibility") in ("collapse", "filter")


def _sheet(table: Element, styles: _Styles) -> Sheet:
    sheet = Sheet(table.get_attribute_string("table:name") or "")
    column_styles: dict[int, str | None] = {}
    for columns, column in _runs(table, ".//table:table-column", "columns", MAX_COLUMNS):
        style = column.get_attribute_string("table:default-cell-style-name")
        column_styles |= dict.fromkeys(columns, style)
        sheet.hidden_columns.update(columns if _is_hidden(column) else ())
    for rows, row in _runs(table, ".//table:table-row", "rows", MAX_ROWS):
        sheet.hidden_rows.update(rows if _is_hidden(row) else ())
        for columns, cell in _runs(row, "*", "columns", MAX_COLUMNS):
            style = cell.get_attribute_string("table:style-name")
            if cell.tag == "table:table-cell":
                _put(sheet, cell, rows, columns, style or column_styles.get(columns.start), styles)
    return sheet


def _put(
    sheet: Sheet, cell: Element, rows: range, columns: range, style: str | None, styles: _Styles
) -> None:
    paragraphs = cell.get_elements("text:p")
    text = "\n".join(_text(each, sheet, styles) for each in paragraphs)
    if not paragraphs:
        text = next(filter(None, (cell.get_attribute_string(f"office:{v}") for v in VALUES)), "")
    is_formula = cell.get_attribute_string("table:formula")
    if is_formula and (text.startswith(("#", "Err:")) or not (text or paragraphs)):
        sheet.failed.append((rows.start, columns.start))
    elif text.strip() and style in styles.struck:
        sheet.has_struck_text = True
    elif text.strip():
        is_text = cell.get_attribute_string("office:value-type") in (None, "string")
        entry = Entry(repair(text), is_text, style in styles.bold)
        for place in product(rows, columns):
            sheet.put(place, entry)
        down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if down * across > 1:
            top, left = rows.start, columns.start
            sheet.merges.append((range(top, top + down), range(left, left + across)))


def _text(element: Element, sheet: Sheet, styles: _Styles) -> str:
    if element.tag in BLANKS:
        return BLANKS[element.tag]
    if element.get_attribute_string("text:style-name") in styles.struck:
        sheet.has_struck_text = True
        return ""
    inner = (_text(child, sheet, styles) + (child.tail or "") for child in element.children)
    text = (element.text or "") + "".join(inner)
    return with_address(text, element.get_attribute_string("xlink:href") or "")
