"""Tells which pages are scans, and puts their recognised words in their place."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from statistics import median

from retrieval.extraction import limits
from retrieval.extraction.pdf.drawings import merged
from retrieval.extraction.pdf.margins import MARGIN_SHARE
from retrieval.extraction.pdf.model import Page, Rule, Span
from retrieval.extraction.scans import NeedsOcr, Scan

# Scanners stamp their name or the date on a page; that is no text layer.
MAX_STAMP_WORDS = 6
# Larger words over a picture are the title of a cover or a slide.
LARGEST_STAMP = 16
# A smaller picture is a logo.
SMALLEST_SCAN_SHARE = 0.05
USUAL_SIZE = 11.0


def asking_for_scans(pages: Iterable[Page]) -> Iterator[Page]:
    """The pages, unless some need recognition."""
    scanned, doubtful = [], []
    for page in pages:
        if needs_ocr(page):
            scanned.append(page.number)
        elif may_be_scan(page):
            doubtful.append(page.number)
        if not scanned and not doubtful:
            yield page
    # Slides with a background look the same, and must not put a file over the limit.
    room = max(limits.MAX_SCANNED_PAGES - len(scanned), 0)
    if wanted := scanned + doubtful[:room]:
        raise NeedsOcr(wanted)


def may_be_scan(page: Page) -> bool:
    """A signed or stamped scan, or a few words on a background. Only recognition tells which."""
    return page.is_sparse and not needs_ocr(page)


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
    written = (page for page in pages if not page.is_sparse and not needs_ocr(page))
    sizes = (word.size for page in written for word in page.words)
    return median(list(islice(sizes, 3_000)) or [USUAL_SIZE])


def recognised(page: Page, scan: Scan | None, size: float = USUAL_SIZE) -> Page:
    if scan is None or "fault" in scan:
        return page
    found = _as_page(page.number, scan, size) if "words" in scan else None
    if not may_be_scan(page):
        return found or page
    own = replace(page, is_picture=False, is_sparse=False)
    return _with_both(own, found) if found else own


def _with_both(own: Page, found: Page) -> Page:
    """The longer text gives the page its layout, and the other follows it."""
    known = {word.text.casefold() for word in own.words}
    # Some programs keep what they recognised under the picture.
    if 2 * sum(word.text.casefold() in known for word in found.words) > len(found.words):
        return own
    main, other = (found, own) if len(found.words) > len(own.words) else (own, found)
    rest = [*(word.text for word in other.words), own.sideways]
    return replace(
        main,
        sideways=" ".join(filter(None, rest)),
        has_unseen_text=own.has_unseen_text,
        has_marked_text=own.has_marked_text,
        is_unsure=found.is_unsure,
    )


def _as_page(number: int, scan: Scan, size: float) -> Page:
    words, order = [], 0
    for text, *lengths, is_bold in scan["words"]:
        left, right, y, own_size = (length * size for length in lengths)
        words.append(Span(text, left, right, y, own_size, is_bold, order))
        order += len(text) + 1
    horizontals, verticals = (
        merged([Rule(*(length * size for length in rule)) for rule in rules])
        for rules in (scan["horizontals"], scan["verticals"])
    )
    height, is_unsure = scan["height"] * size, scan.get("is_unsure", False)
    return Page(number, 0, height, words, horizontals, verticals, is_unsure=is_unsure)
