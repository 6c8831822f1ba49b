"""A PDF as headings, paragraphs and table rows, in reading order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from retrieval.extraction import limits
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.cleaning import repair
from retrieval.extraction.outline import Piece, assemble
from retrieval.extraction.pdf.aligned_tables import with_aligned_tables
from retrieval.extraction.pdf.columns import regions
from retrieval.extraction.pdf.headings import Headings
from retrieval.extraction.pdf.hyphens import Hyphenation
from retrieval.extraction.pdf.lines import lines_of
from retrieval.extraction.pdf.margins import without_margins
from retrieval.extraction.pdf.model import Page, Paragraph, Span, Table
from retrieval.extraction.pdf.page_breaks import take_header, take_last_rows
from retrieval.extraction.pdf.pages import load_pages, open_pdf
from retrieval.extraction.pdf.paragraphs import mend_breaks, paragraphs
from retrieval.extraction.pdf.ruled_tables import with_ruled_tables
from retrieval.extraction.pdf.scanned import (
    asking_for_scans,
    is_only_stamped,
    may_be_scan,
    recognised,
    usual_size,
)
from retrieval.extraction.pdf.table_names import TableReader
from retrieval.extraction.problems import Problem, refusal
from retrieval.extraction.scans import Scan, Scans

MAX_LISTED_PAGES = 20
# Why a page was not read. The first that applies is given for a file with no page left.
FAULTS = ("ocr_unavailable", "reader_failed", "ocr_stopped", "garbled", "scanned", "corrupt")
FAULT_WARNINGS = {"ocr_unavailable": "pages_await_ocr", "ocr_stopped": "pages_past_limit"}
LEADER = re.compile(r"(?: ?\.){5,} ?")


def read(path: Path, scans: Scans | None = None) -> Extraction:
    """Given empty `scans`, it asks for those that it needs. Given none, it does without."""
    with open_pdf(path) as pdf:
        total, stated_title = len(pdf), pdf.get_metadata_value("Title")
    if total > limits.MAX_PAGES:
        raise refusal("too_many_pages", pages=total, limit=limits.MAX_PAGES)
    pages = load_pages(path, total)
    if scans:
        size = usual_size(load_pages(path, total))
        pages = (recognised(page, scans.get(str(page.number)), size) for page in pages)
    elif scans is not None:
        pages = asking_for_scans(pages)
    return read_pages(pages, total, scans or {}, "PDF", stated_title)


def read_pages(
    pages: Iterable[Page], total: int, scans: Scans, format_name: str, stated_title: str = ""
) -> Extraction:
    items: list[Paragraph | Table] = []
    faults: dict[int, str] = {}
    margins: dict[str, int] = {}
    doubts: dict[str, list[int]] = {"unseen_text": [], "marked_text": [], "unsure_text": []}
    unread, previous = 0, Page(0)
    for page in without_margins(pages, total):
        is_past_limit = bool(scans) and may_be_scan(page)
        scan = scans.get(str(page.number), Scan(fault="ocr_stopped") if is_past_limit else None)
        if fault := (scan or {}).get("fault") or _fault(page):
            faults[page.number] = fault
        unread += is_only_stamped(page) or bool(fault and not may_be_scan(page))
        if not _fault(page):
            _add_items(items, page, previous)
        for text in page.margins:
            margins.setdefault(text, page.number)
        doubts["unseen_text"] += [page.number] * page.has_unseen_text
        doubts["marked_text"] += [page.number] * page.has_marked_text
        doubts["unsure_text"] += [page.number] * page.is_unsure
        previous = page
    if (faults or unread) and (not items or unread == total):
        cause = min(faults.values(), key=FAULTS.index, default="scanned")
        raise refusal(cause, format=format_name) if cause == "corrupt" else refusal(cause)
    mend_breaks(items)
    headings = Headings(items)
    # Each running header or footer comes once, after the text and under none of its headings.
    pieces = [*_pieces(items, headings), Piece("", level=1)]
    pieces += [Piece(text, page=number) for text, number in margins.items()]
    hyphenation = Hyphenation(piece.text for piece in pieces)
    return assemble(
        (replace(piece, text=repair(hyphenation.resolve(piece.text))) for piece in pieces),
        repair(hyphenation.resolve(headings.title(stated_title))),
        _warnings(faults, doubts, total),
    )


def _fault(page: Page) -> str | None:
    """Why nothing can be read on the page. A blank one has no fault."""
    if page.is_damaged:
        return "corrupt"
    if page.is_garbled:
        return "garbled"
    return "scanned" if page.is_picture and not page.words else None


def _add_items(items: list[Paragraph | Table], page: Page, previous: Page) -> None:
    own = _items(page)
    if rows := take_last_rows(page, items, own):
        own = [rows, *_items(page)]
    else:
        take_header(previous, items, own)
    items += own


def _items(page: Page) -> list[Paragraph | Table]:
    items: list[Paragraph | Table] = []
    for region in filter(None, regions(with_ruled_tables(page), page.horizontals)):
        for index, item in enumerate(_region_items(region, page)):
            item.page = page.number
            if isinstance(item, Paragraph):
                item.opens_column = index == 0
            items.append(item)
    # Text that leaves a third of its page blank was not cut off by the page's end.
    lowest = max((word.y for word in page.words), default=page.top)
    if items and isinstance(items[-1], Paragraph) and 3 * lowest < page.top + 2 * page.bottom:
        items[-1].ends_full = False
    if page.sideways:
        items.append(Paragraph(page.sideways, size=0, is_bold=False, page=page.number))
    return items


def _region_items(region: list[Span], page: Page) -> Iterator[Paragraph | Table]:
    margin = max(span.right for span in region)
    found = with_aligned_tables(lines_of(region), page.horizontals)
    for _, group in groupby(found, key=type):
        run = list(group)
        yield from (each for each in run if isinstance(each, Table))
        if lines := [each for each in run if isinstance(each, Span)]:
            yield from paragraphs(lines, margin)


def _pieces(items: list[Paragraph | Table], headings: Headings) -> Iterator[Piece]:
    tables = TableReader()
    for item in items:
        if isinstance(item, Table):
            yield from tables.pieces(item)
        elif item.text:
            if item.size >= 0.92 * headings.body[0]:
                tables.interrupt()
            yield Piece(LEADER.sub(" … ", item.text), headings.level(item), item.page)


def _warnings(
    faults: dict[int, str], doubts: dict[str, list[int]], total: int
) -> Iterator[Problem]:
    left_out: dict[str, list[int]] = {}
    for number, fault in faults.items():
        left_out.setdefault(FAULT_WARNINGS.get(fault, "unreadable_pages"), []).append(number)
    for code, pages in left_out.items():
        yield Problem(code, {"count": len(pages), "total": total, "pages": _listed(pages)})
    for code, pages in doubts.items():
        if pages:
            yield Problem(code, {"pages": _listed(pages)})


def _listed(pages: list[int]) -> str:
    return ", ".join(map(str, pages[:MAX_LISTED_PAGES])) + "…" * (len(pages) > MAX_LISTED_PAGES)
