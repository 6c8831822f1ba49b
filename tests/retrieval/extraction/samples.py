"""Builders of small files for tests."""

import io
import zipfile
from xml.sax.saxutils import escape

from tests.retrieval.extraction.pdf_pages import PICTURE, pdf, text

WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def text_pdf(*pages: str | None, password: str = "") -> bytes:
    """One page for each text; None makes a scanned page."""
    return pdf(*([PICTURE if page is None else text(page)] for page in pages), password=password)


def scanned_pdf() -> bytes:
    return text_pdf(None)


def locked_pdf() -> bytes:
    return text_pdf("Secret.", password="secret")


def docx(*paragraphs: str) -> bytes:
    """A paragraph that starts with "# " is a heading."""
    return docx_of("".join(map(paragraph, paragraphs)))


def docx_of(body: str) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{WORD_NAMESPACE}"><w:body>{body}</w:body></w:document>',
        )
    return output.getvalue()


def paragraph(words: str) -> str:
    style = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' if words.startswith("# ") else ""
    return f"<w:p>{style}<w:r><w:t>{escape(words.removeprefix('# '))}</w:t></w:r></w:p>"
