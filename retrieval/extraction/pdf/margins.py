"""Takes running headers, footers and page numbers out of a page's text."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import median

from retrieval.extraction.pdf.aligned_tables import WIDEST_ROW_STEP
from retrieval.extraction.pdf.lines import joined, lines_of, phrases
from retrieval.extraction.pdf.model import Line, Page

# Pages are compared with this many on each side, so only those are ever in memory.
NEIGHBOURS = 4
MAX_LINES = 4
MARGIN_SHARE = 0.13
# A bare page number is plain enough to be trusted further from the edge.
NUMBER_MARGIN_SHARE = 0.2
# With a dash only before it, a number is a negative one.
PAGE_NUMBER = re.compile(
    r"(?![-–—] ?\d+$)[-–—\[( ]*(?:(?:p[aá]g(?:e|ina)?|p|folha|fl)\.?:? ?)?(\d{1,4}|[ivx]{1,5})"
    r"(?: ?(?:/|de|of) ?\d{1,4})?[-–—\]) ]*",
    re.IGNORECASE,
)
NUMBER_IN_TEXT = re.compile(
    r"\b(?:p[aá]g(?:e|ina)?|p|folha|fl)\.?:? ?(\d{1,4})\b(?![:.,] \w)"
    r"|^(\d{1,4}) ?[|·•–—/-]|[|·•–—/-] (\d{1,4})$|\b(\d{1,4}) ?(?:/|de|of) ?\d{1,4}$",
    re.IGNORECASE,
)
# No more than the name of the document or of its owner, which its title gives already.
BARE_NAME = re.compile(r"[^\W\d]*(?: [^\W\d]+)?")


@dataclass(frozen=True, slots=True)
class _Candidate:
    words: Line
    y: float
    # The page's number is replaced by its distance from the true one, which stays the same.
    marks: frozenset[str]
    is_page_number: bool
    is_large: bool


def without_margins(pages: Iterable[Page], total: int) -> Iterator[Page]:
    seen: deque[tuple[int, list[_Candidate]]] = deque(maxlen=2 * NEIGHBOURS + 1)
    waiting: deque[tuple[Page, list[_Candidate]]] = deque()
    for page in chain(pages, [None]):
        if page:
            waiting.append((page, _candidates(page)))
            seen.append((page.number, waiting[-1][1]))
        while len(waiting) > (NEIGHBOURS if page else 0):
            ready, own = waiting.popleft()
            others = [each for number, found in seen if number != ready.number for each in found]
            _strip(ready, own, others, repeats=1 if total <= 4 else 2)
            yield ready


def _strip(page: Page, own: list[_Candidate], others: list[_Candidate], repeats: int) -> None:
    running = []
    for line in own:
        twins = sum(
            abs(other.y - line.y) < 4 and bool(other.marks & line.marks) for other in others
        )
        is_title = page.number == 1 and line.is_large
        if line.is_page_number or (twins >= repeats and not is_title):
            running.append(line)
    dropped = {id(word) for line in running for word in line.words}
    kept = [word for word in page.words if id(word) not in dropped]
    # Pages that differ only by a number still say something.
    if kept or page.is_picture or all(line.is_page_number for line in own):
        page.words = kept
        page.margins = [text for line in running if (text := _statement(line, page.number, others))]


def _statement(line: _Candidate, page: int, others: list[_Candidate]) -> str:
    """What a running line says besides the page's number."""
    parts = [part.text for part in phrases(line.words)]
    if PAGE_NUMBER.fullmatch(" ".join(parts)):
        return ""

    text = " ".join(parts)
    # A number that stays the same from page to page is no page's: "10/12" may be a date.
    elsewhere = {mark for other in others for mark in other.marks}
    if text not in elsewhere:
        counted = {part for part in parts if _page_mark(part, page) in elsewhere}
        parts = [NUMBER_IN_TEXT.sub("", part, count=1) for part in parts if part not in counted]
        text = " ".join(parts).strip(" |·•–—/-")
    return "" if BARE_NAME.fullmatch(text) else text


def _candidates(page: Page) -> list[_Candidate]:
    if not (lines := lines_of(page.words)):
        return []
    size = median(word.size for word in page.words)
    found = []
    for edge, inwards in ((page.top, lines), (page.bottom, lines[::-1])):
        for line in _set_apart(inwards[: MAX_LINES + 1]):
            whole = joined(line)
            depth = abs(whole.y - edge) / max(page.bottom - page.top, 1)
            number = PAGE_NUMBER.fullmatch(whole.text)
            is_large = whole.size > 1.2 * size
            if depth < (NUMBER_MARGIN_SHARE if number else MARGIN_SHARE):
                is_own = bool(number and _is_own_number(number, page.number)) and not is_large
                marks = _marks(line, page.number, is_large)
                found.append(_Candidate(line, whole.y - edge, marks, is_own, is_large))
    return found


def _is_own_number(number: re.Match[str], page: int) -> bool:
    """Another bare number is the page's only if the pages around it count on from it."""
    is_bare = number[0].isdecimal()
    return int(number[0]) == page if is_bare else _is_plausible(number[1], page)


def _is_plausible(number: str, page: int) -> bool:
    return not number.isdecimal() or abs(int(number) - page) <= 20


def _set_apart(lines: list[Line]) -> list[Line]:
    """The outermost lines that a gap parts from the body, and that are not a table's rows."""
    count = 0
    for index, (outer, inner) in enumerate(pairwise(map(phrases, lines)), start=1):
        gap = abs(outer[0].y - inner[0].y) / outer[0].size
        widest = WIDEST_ROW_STEP if len(outer) == len(inner) else 3
        if len(outer) > 1 and len(inner) > 1 and 1.5 < gap < widest:
            return lines[:count]
        if gap > 1.8:
            count = index
    return lines if len(lines) == 1 else lines[:count]


def _marks(line: Line, page: int, is_large: bool) -> frozenset[str]:
    def relative(match: re.Match[str]) -> str:
        return f"#{int(match[match.lastindex or 0]) - page}"

    parts = [part.text for part in phrases(line)]
    marks = {" ".join(parts)}
    if not is_large:
        marks.add(" ".join(NUMBER_IN_TEXT.sub(relative, part, count=1) for part in parts))
        # The words beside a page number may change with the chapter.
        marks.update(filter(None, (_page_mark(end, page) for end in (parts[0], parts[-1]))))
    return frozenset(marks)


def _page_mark(part: str, page: int) -> str:
    return f"#{int(part) - page}" if part.isdecimal() and len(part) < 5 else ""
