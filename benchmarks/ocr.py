"""Character error rate of OCR, on a real scan and on Portuguese pages with a scanner's faults."""

import argparse
import resource
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

import django
import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

from benchmarks import datasets, report
from retrieval.extraction import ExtractionError, extract, fetch_ocr
from tests.environment import isolate
from tests.retrieval.extraction.paper import saved
from tests.retrieval.extraction.pdf_pages import pdf, text

LINES, LINE_CHARACTERS = 30, 85
# Dots an inch, degrees of turn, blur, grain, the light lost across the page, and JPEG quality.
SCANNERS = {
    "Office scanner, 300 dpi": (300, 0.7, 0.6, 6, 0, 75),
    "150 dpi, on its side": (150, 91.5, 0.5, 8, 0, 60),
    "200 dpi, upside down": (200, 178, 0.6, 8, 0, 60),
    "Photo: askew, shadowed, soft": (200, 5, 1.1, 10, 0.5, 60),
    "Poor: 90 dpi, grainy": (90, 2, 0.6, 14, 0.2, 35),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="holds retrieval/bacen-faq-pt")
    parser.add_argument("--real", type=Path, nargs=2, metavar=("SCAN", "TRANSCRIPT"))
    parser.add_argument("--pages", type=int, default=4)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        isolate(BALCAO_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        fetch_ocr()
        header = ["pages", "characters", "error rate", "with a warning", "CPU seconds a page"]
        report.table("OCR", header, _rows(options, Path(home) / "scan"))


def _rows(options: argparse.Namespace, path: Path) -> Iterator[list[object]]:
    if options.real:
        scan, transcript = options.real
        yield _measure(scan.name, [(scan.read_bytes(), transcript.read_text())], path)
    pages = list(_pages(options.data, options.pages))
    for name, faults in SCANNERS.items():
        yield _measure(name, [(_scanned(page, *faults), page) for page in pages], path)


def _pages(data: Path, count: int) -> Iterator[str]:
    corpus = datasets.read_lines(datasets.folder_of(data, "bacen-faq-pt") / "corpus.jsonl")
    for start in range(0, len(corpus), len(corpus) // count + 1):
        words = " ".join(each["text"] for each in corpus[start : start + 50])
        printable = " ".join(words.encode("cp1252", "ignore").decode("cp1252").split())
        lines = textwrap.wrap(printable, LINE_CHARACTERS, break_on_hyphens=False)
        yield "\n".join(lines[:LINES])


def _scanned(
    page: str, dpi: int, turn: float, blur: float, grain: int, shadow: float, quality: int
) -> bytes:
    image = pdfium.PdfDocument(pdf([text(page)]))[0].render(dpi / 72, grayscale=True).to_pil()
    image = image.convert("L").rotate(turn, Image.Resampling.BICUBIC, True, fillcolor=255)
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(blur)), float) * 0.85 + 20
    pixels *= np.linspace(1, 1 - shadow, image.width)
    pixels += np.random.default_rng(0).normal(0, grain, pixels.shape)
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    return saved(image, "PDF", resolution=dpi, quality=quality)


def _measure(name: str, pages: list[tuple[bytes, str]], path: Path) -> list[object]:
    errors = characters = warned = 0
    started = _cpu_seconds()
    for data, truth in pages:
        path.write_bytes(data)
        try:
            result = extract(path, "scan.pdf")
            found, has_warning = result.text, bool(result.warnings)
        except ExtractionError:
            found, has_warning = "", True
        expected = " ".join(truth.split())
        errors += _edits(expected, " ".join(found.split()))
        characters += len(expected)
        warned += has_warning
    seconds = (_cpu_seconds() - started) / len(pages)
    return [name, characters, f"{errors / characters:.2%}", f"{warned} of {len(pages)}", seconds]


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _edits(expected: str, found: str) -> int:
    """Levenshtein distance, a row at a time."""
    codes, steps = np.array([*map(ord, found)]), np.arange(len(found) + 1)
    row = steps
    for number, character in enumerate(expected, start=1):
        row = np.append(number, np.minimum(row[1:] + 1, row[:-1] + (codes != ord(character))))
        row = np.minimum.accumulate(row - steps) + steps
    return int(row[-1])


if __name__ == "__main__":
    main()
