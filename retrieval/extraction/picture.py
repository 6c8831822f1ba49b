"""PNG, JPEG, WebP and TIFF, laid out like the scanned pages of a PDF."""

from pathlib import Path

from retrieval.extraction import limits
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.ocr.images import open_picture
from retrieval.extraction.pdf.document import read_pages
from retrieval.extraction.pdf.model import Page
from retrieval.extraction.pdf.scanned import recognised
from retrieval.extraction.problems import refusal
from retrieval.extraction.scans import NeedsOcr, Scans


def read(path: Path, scans: Scans | None = None) -> Extraction:
    with open_picture(path) as picture:
        # The further frames of other formats are an animation or a preview.
        total = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        name, numbers = str(picture.format), list(range(1, total + 1))
        for number in numbers:
            picture.seek(number - 1)
            if picture.width * picture.height > limits.MAX_MEGAPIXELS * 1_000_000:
                raise refusal("too_many_pixels", megapixels=limits.MAX_MEGAPIXELS)
    if not scans:
        raise NeedsOcr(numbers)
    pages = (recognised(Page(number, is_picture=True), scans[str(number)]) for number in numbers)
    return read_pages(pages, total, scans, name)
