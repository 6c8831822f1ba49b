"""A PDF's text page by page, in the order that the file draws it."""

import re
from pathlib import Path

import pypdfium2 as pdfium

from retrieval.extraction import limits
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.outline import Piece, assemble
from retrieval.extraction.problems import Problem, refusal

PARAGRAPH_END = re.compile(r"(?<=[.!?])\n")
WRAPPED_LINE = re.compile(r" ?\n(?=[a-zà-ÿ])")
MAX_LISTED_PAGES = 20


def read(path: Path) -> Extraction:
    with _open(path) as pdf:
        total = len(pdf)
        if total > limits.MAX_PAGES:
            raise refusal("too_many_pages", pages=total, limit=limits.MAX_PAGES)
        texts = {index + 1: _page_text(pdf, index) for index in range(total)}
    unreadable = [number for number, text in texts.items() if text is None]
    if unreadable and not any(texts.values()):
        raise refusal("scanned")
    pieces = (
        Piece(WRAPPED_LINE.sub(" ", paragraph), page=number)
        for number, text in texts.items()
        for paragraph in PARAGRAPH_END.split(text or "")
    )
    return assemble(pieces, warnings=[_warning(unreadable, total)] if unreadable else [])


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise refusal("password") from error
        raise refusal("corrupt", format="PDF") from error


def _page_text(pdf: pdfium.PdfDocument, index: int) -> str | None:
    """None for a page that is damaged or only a picture; a blank page is just empty."""
    try:
        page = pdf[index]
        text = page.get_textpage().get_text_range().replace("\r\n", "\n").strip()
    except pdfium.PdfiumError:
        return None
    is_picture = not text and any(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    page.close()
    return None if is_picture else text


def _warning(pages: list[int], total: int) -> Problem:
    listed = ", ".join(map(str, pages[:MAX_LISTED_PAGES])) + "…" * (len(pages) > MAX_LISTED_PAGES)
    return Problem("unreadable_pages", {"count": len(pages), "total": total, "pages": listed})
