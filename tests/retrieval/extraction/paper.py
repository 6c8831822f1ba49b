"""Prints pages and scans them, so that only a picture of their text is left."""

import io

import pypdfium2 as pdfium
from pypdf import PdfReader, PdfWriter

from tests.retrieval.extraction.pdf_pages import pdf


def scan(*drawn, turn=0):
    page = pdfium.PdfDocument(pdf(drawn))[0].render(200 / 72, grayscale=True).to_pil()
    return page.rotate(turn, expand=True, fillcolor="white", resample=2)


def saved(image, kind, **options):
    output = io.BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def bound(*pages):
    """One PDF of scans and of other PDFs."""
    writer, output = PdfWriter(), io.BytesIO()
    for page in pages:
        data = page if isinstance(page, bytes) else saved(page, "PDF", resolution=200)
        writer.append(io.BytesIO(data))
    writer.write(output)
    return output.getvalue()


def stamped(image, *drawn, over=True):
    """A PDF of a scan, with text of its own."""
    writer, output = PdfWriter(io.BytesIO(bound(image))), io.BytesIO()
    writer.pages[0].merge_page(PdfReader(io.BytesIO(pdf(drawn))).pages[0], over=over)
    writer.write(output)
    return output.getvalue()
