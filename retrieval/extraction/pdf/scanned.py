"""Tells which pages are scans, and puts their recognised words in their place."""

from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import median

from retrieval.extraction.ocr.scans import NeedsOcr, Scan
from retrieval.extraction.pdf.drawings import merged
from retrieval.extraction.pdf.margins import MARGIN_SHARE
from retrieval.extraction.pdf.model import Page, Rule, Span

# Scanners stamp their name or the date on a page; that is no text layer.
MAX_STAMP_WORDS = 6
# Larger words over a picture are the title of a cover or a slide.
LARGEST_STAMP = 16
# A smaller picture is a logo.
SMALLEST_SCAN_SHARE = 0.05
USUAL_SIZE = 11.0


def asking_for_scans(pages: Iterable[Page]) -> Iterator[Page]:
    """The pages, unless some need recognition."""
    scanned, stamped, has_text = [], [], False
    for page in pages:
        if needs_ocr(page):
            scanned.append(page.number)
        elif is_only_stamped(page):
            stamped.append(page.number)
        else:
            has_text = has_text or bool(page.words)
        if not scanned:
            yield page
    if wanted := scanned if has_text else scanned + stamped:
        raise NeedsOcr(wanted)


def is_only_stamped(page: Page) -> bool:
    return page.is_picture and len(page.words) <= MAX_STAMP_WORDS


def needs_ocr(page: Page) -> bool:
    if page.is_garbled:
        return True
    if not page.words:
        return page.is_picture and not 0 < page.pictured < SMALLEST_SCAN_SHARE
    margin = MARGIN_SHARE * (page.bottom - page.top)
    body = [word for word in page.words if page.top + margin < word.y < page.bottom - margin]
    if any(word.size > LARGEST_STAMP for word in page.words):
        return False
    return len(body) <= MAX_STAMP_WORDS if page.is_picture else page.pictured > 0.25 and not body


def usual_size(pages: Iterable[Page]) -> float:
    """Scans are given the type size of the pages of text, so that neither looks like headings."""
    sizes = (word.size for page in pages if not needs_ocr(page) for word in page.words)
    return median(list(islice(sizes, 3_000)) or [USUAL_SIZE])


def recognised(page: Page, scan: Scan | None, size: float = USUAL_SIZE) -> Page:
    if not scan or "words" not in scan:
        return page
    words, order = [], 0
    for text, *lengths, is_bold in scan["words"]:
        left, right, y, own_size = (length * size for length in lengths)
        words.append(Span(text, left, right, y, own_size, is_bold, order))
        order += len(text) + 1
    horizontals, verticals = (
        merged([Rule(*(length * size for length in rule)) for rule in rules])
        for rules in (scan["horizontals"], scan["verticals"])
    )
    return Page(page.number, 0, scan["height"] * size, words, horizontals, verticals)
