"""Opens a PDF and loads its pages one at a time."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium

from retrieval.extraction.pdf.annotations import read_annotations
from retrieval.extraction.pdf.doubts import has_text_layer
from retrieval.extraction.pdf.drawings import add_drawings
from retrieval.extraction.pdf.invisible import visible_text
from retrieval.extraction.pdf.model import Page, Rule, turned
from retrieval.extraction.pdf.overlays import add_addresses, value_spans
from retrieval.extraction.pdf.strikes import has_overprinting, remove_covered, remove_struck
from retrieval.extraction.pdf.words import DIAGONAL
from retrieval.extraction.problems import refusal

# PDFium keeps whatever it has parsed until the document is closed.
PAGES_PER_OPENING = 100
# Of a page's area. A signature block covers a hundredth, and a full page of text a third.
SPARSE_SHARE = 0.05


def open_pdf(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise refusal("password") from error
        raise refusal("corrupt", format="PDF") from error


def load_pages(path: Path, total: int) -> Iterator[Page]:
    for first in range(0, total, PAGES_PER_OPENING):
        with open_pdf(path) as pdf:
            pdf.init_forms()
            for index in range(first, min(first + PAGES_PER_OPENING, total)):
                yield load_page(pdf, index)


def load_page(pdf: pdfium.PdfDocument, index: int) -> Page:
    page = Page(index + 1)
    try:
        with closing(pdf[index]) as source:
            _fill(page, source)
    except pdfium.PdfiumError:
        return Page(page.number, is_damaged=True)
    return page


def _fill(page: Page, source: pdfium.PdfPage) -> None:
    text, has_invisible = visible_text(source)
    if text.is_garbled():
        page.is_garbled = True
        return
    directions = text.words_by_direction()
    # Slanted text is a watermark, unless there is nothing else.
    slanted = directions.pop(DIAGONAL, [])
    turns = max(directions, key=lambda each: len(directions[each]), default=0)
    page.words = directions.pop(turns, [])
    others = list(directions.values()) if page.words else [slanted]
    page.sideways = " ".join(word.text for words in others for word in words)
    page.has_unseen_text = has_invisible or bool(slanted and page.words)
    left, bottom, right, top = source.get_bbox()
    page.top, page.bottom = sorted((turned(left, top, turns)[1], turned(right, bottom, turns)[1]))
    strokes = add_drawings(page, source, turns)
    on_top = read_annotations(source)
    for box in (each.as_read(turns) for each in on_top.strikes):
        strokes.append(Rule((box.top + box.bottom) / 2, box.left, box.right))
    remove_struck(page, strokes, text)
    remove_covered(page, [box.as_read(turns) for box in on_top.covers])
    page.has_marked_text |= has_overprinting(page.words)
    add_addresses(page.words, [(box.as_read(turns), address) for box, address in on_top.links])
    page.words += value_spans(page.words, [(box.as_read(turns), v) for box, v in on_top.values])
    if page.is_picture:
        written = sum((word.right - word.left) * word.size for word in page.words)
        is_little = written < SPARSE_SHARE * (right - left) * (top - bottom)
        page.is_sparse = is_little and not has_text_layer(source)
