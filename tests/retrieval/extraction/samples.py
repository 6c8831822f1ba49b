"""Builders of small files for tests."""

import io
import zipfile
from xml.sax.saxutils import escape

from tests.retrieval.extraction.pdf_pages import PICTURE, pdf, text

WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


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


def docx_of(body: str, links: dict[str, str] | None = None, **parts: str) -> bytes:
    """Each part is the XML inside "styles", "header1" or the like, whose id is its name."""
    relationships = [
        *(f'Id="{name}" Type="{OFFICE}/{name}" Target="{name}.xml"' for name in parts),
        *(
            f'Id="{name}" Type="{OFFICE}/hyperlink" Target="{address}" TargetMode="External"'
            for name, address in (links or {}).items()
        ),
    ]
    listed = "".join(f"<Relationship {each}/>" for each in relationships)
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, inside in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            namespaces = f'xmlns:w="{WORD_NAMESPACE}" xmlns:r="{OFFICE}"'
            archive.writestr(f"word/{name}.xml", f"<w:{name} {namespaces}>{inside}</w:{name}>")
            archive.writestr(
                f"word/_rels/{name}.xml.rels",
                f'<Relationships xmlns="{PACKAGE}">{listed}</Relationships>',
            )
    return output.getvalue()


def paragraph(words: str) -> str:
    style = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' if words.startswith("# ") else ""
    return f"<w:p>{style}<w:r><w:t>{escape(words.removeprefix('# '))}</w:t></w:r></w:p>"
