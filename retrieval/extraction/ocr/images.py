"""A page of a PDF or of a picture file, in grey and at a size that suits recognition."""

import math
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image, ImageOps
from pypdfium2 import raw

from retrieval.extraction.pdf.pages import load_page
from retrieval.extraction.pdf.scanned import may_be_scan

DECODERS = ("PNG", "JPEG", "WEBP", "TIFF")
DECODING_ERRORS = (OSError, EOFError, SyntaxError, ValueError, pdfium.PdfiumError)
# An A4 sheet at 300 dots an inch.
PAGE_PIXELS = 8_700_000
# Tesseract takes no side above 32,767.
LONGEST_SIDE = 30_000

# The reader has its own limit, and names it.
Image.MAX_IMAGE_PIXELS = None


def open_picture(path: Path) -> Image.Image:
    return Image.open(path, formats=DECODERS)


def pdf_page(path: Path, number: int) -> Image.Image:
    with pdfium.PdfDocument(path) as pdf:
        pdf.init_forms()
        # Its own text is known exactly, and would only hide what is under it.
        is_bare = may_be_scan(load_page(pdf, number - 1))
        page = pdf[number - 1]
        for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]) if is_bare else ():
            raw.FPDFPageObj_SetIsActive(text, False)
        scale = _scale(page.get_width(), page.get_height(), most=8)
        bitmap = page.render(
            scale, grayscale=True, may_draw_forms=not is_bare, draw_annots=not is_bare
        )
        return bitmap.to_pil().convert("L")


def picture_page(path: Path, number: int) -> Image.Image:
    with open_picture(path) as picture:
        picture.seek(number - 1)
        across, down = (float(each) for each in picture.info.get("dpi", (1, 1)))
        # A fax has half as many dots down as across.
        stretch = across / down if down and 1.5 < across / down < 2.5 else 1
        picture.draft("L", picture.size)
        ImageOps.exif_transpose(picture, in_place=True)
        grey = _grey(picture)
    # The letters of a screenshot are too small as they are.
    scale = _scale(grey.width, grey.height * stretch, most=3)
    size = (math.ceil(grey.width * scale), math.ceil(grey.height * stretch * scale))
    return grey.resize(size, Image.Resampling.LANCZOS)


def _scale(width: float, height: float, most: float) -> float:
    # A till receipt or a scrolled screenshot is several pages long.
    pages = min(max(max(width, height) / min(width, height) / 2, 1), 3)
    fitting = math.sqrt(pages * PAGE_PIXELS / (width * height))
    return min(fitting, most, LONGEST_SIDE / max(width, height))


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):
        return picture.convert("I").point(lambda value: value / 256).convert("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    grey, opacity = picture.convert("RGBA").convert("LA").split()
    # White letters on nothing need a dark ground.
    is_white = not any(grey.histogram(opacity)[:200])
    return Image.composite(grey, Image.new("L", grey.size, 0 if is_white else 255), opacity)
