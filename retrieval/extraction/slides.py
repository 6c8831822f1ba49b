"""PPTX, through python-pptx. Each slide is a page, under its title."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from retrieval.extraction import limits, tables
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.cleaning import repair, with_address
from retrieval.extraction.outline import Piece, assemble
from retrieval.extraction.problems import Problem, refusal

MARGINS = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)
HIDDEN = "./*/p:cNvPr[@hidden='1' or @hidden='true']"
UNREAD = ".//a:graphicData[not(a:tbl)]"


def read(path: Path) -> Extraction:
    with path.open("rb") as file:
        deck = Presentation(file)
    if (total := len(deck.slides)) > limits.MAX_PAGES:
        raise refusal("too_many_pages", pages=total, limit=limits.MAX_PAGES)
    slides = {
        number: slide
        for number, slide in enumerate(deck.slides, start=1)
        if slide.element.get("show") not in ("0", "false")
    }
    pieces: list[Piece] = []
    footers: dict[str, int] = {}
    pictured = []
    for number, slide in slides.items():
        shapes = list(_in_reading_order(s for s in slide.shapes if _is_on(s, deck)))
        own = list(_slide(shapes, slide.shapes.title, number))
        if slide.element.xpath(".//p:pic") and not any(p.text and not p.level for p in own):
            pictured.append(number)
        pieces += own
        for shape in shapes:
            if _role(shape) == PP_PLACEHOLDER.FOOTER:
                footers.setdefault(_text(shape.text_frame), number)
    if pictured and not any(piece.text for piece in pieces):
        raise refusal("only_pictures")
    pieces += [Piece("", level=1), *(Piece(text, page=at) for text, at in footers.items())]
    warnings = [Problem("unread_objects")] * any(s.element.xpath(UNREAD) for s in slides.values())
    if pictured:
        warnings.append(Problem("pictured_slides", {"pages": ", ".join(map(str, pictured[:20]))}))
    return assemble(pieces, _cover_title(list(slides.values())), warnings)


def _cover_title(slides: list[Any]) -> str:
    title = slides[0].shapes.title if slides else None
    is_cover = title is not None and _role(title) == PP_PLACEHOLDER.CENTER_TITLE
    return _text(title.text_frame) if title is not None and is_cover else ""


def _role(shape: Any) -> Any:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _is_on(shape: Any, deck: Any) -> bool:
    """Drafts get parked beside the slide, where no audience sees them."""
    left, top, width, height = shape.left, shape.top, shape.width, shape.height
    if None in (left, top, width, height, deck.slide_width, deck.slide_height):
        return True
    return -width <= left < deck.slide_width and -height <= top < deck.slide_height


def _in_reading_order(shapes: Iterable[Any]) -> Iterator[Any]:
    for shape in _ordered([shape for shape in shapes if not shape.element.xpath(HIDDEN)]):
        if isinstance(shape, GroupShape):
            yield from _in_reading_order(shape.shapes)
        else:
            yield shape


def _ordered(shapes: list[Any]) -> list[Any]:
    """Downwards, except that boxes which stand in columns are read a column at a time."""
    bands: list[list[Any]] = []
    for band in _split(shapes, "top", "height"):
        if bands and _continues_columns(band, bands[-1]):
            bands[-1] += band
        else:
            bands.append(band)
    columns = (column for band in bands for column in _split(band, "left", "width"))
    return [shape for column in columns for shape in sorted(column, key=lambda s: s.top or 0)]


def _continues_columns(band: list[Any], above: list[Any]) -> bool:
    """Under names such as "Basic" and "Plus", rather than under a name with its price beside it."""
    columns = _split(above, "left", "width")
    if any(len(_split(each, "left", "width")) != len(columns) for each in (band, above + band)):
        return False
    heads = (min(column, key=lambda shape: shape.top or 0) for column in columns)
    return tables.looks_like_names([each.text_frame.text for each in heads if each.has_text_frame])


def _split(shapes: list[Any], start: str, length: str) -> list[list[Any]]:
    """Into runs with nothing that crosses from one to the next. Boxes may overlap a little."""
    runs: list[list[Any]] = []
    end = 0.0
    for shape in sorted(shapes, key=lambda shape: getattr(shape, start) or 0):
        at, size = getattr(shape, start) or 0, getattr(shape, length) or 0
        if not runs or at >= end:
            runs.append([])
            end = at
        runs[-1].append(shape)
        end = max(end, at + 0.8 * size)
    return runs


def _slide(shapes: list[Any], title: Any, number: int) -> Iterator[Piece]:
    yield Piece(_text(title.text_frame) if title in shapes else "", level=2, page=number)
    for shape in shapes:
        if shape == title or _role(shape) in (*MARGINS, PP_PLACEHOLDER.FOOTER):
            continue
        if shape.has_text_frame:
            yield Piece(_text(shape.text_frame), page=number)
        elif getattr(shape, "has_table", False):
            for piece in _table(shape.table):
                yield Piece(piece.text, page=number, is_record=piece.is_record)


def _text(frame: Any) -> str:
    lines = []
    counts: Counter[int] = Counter()
    for paragraph in frame.paragraphs:
        if not (line := _line(paragraph)):
            continue
        level = paragraph.level
        numbering = paragraph._p.xpath("a:pPr/a:buAutoNum")
        counts = Counter(
            {each: count for each, count in counts.items() if each < level + len(numbering)}
        )
        if numbering:
            line = f"{int(numbering[0].get('startAt', 1)) + counts[level]}. {line}"
            counts[level] += 1
        lines.append("  " * level + line)
    return repair("\n".join(lines))


def _line(paragraph: Any) -> str:
    runs = {run._r: run for run in paragraph.runs}
    parts = []
    for element in paragraph._p.content_children:
        if element.xpath("a:rPr[@strike and @strike!='noStrike']"):
            continue
        is_link = element in runs and element.xpath("a:rPr/a:hlinkClick[@r:id!='']")
        parts.append(with_address(element.text, runs[element].hyperlink.address if is_link else ""))
    return "".join(parts).strip()


def _table(table: Any) -> Iterator[Piece]:
    rows: list[list[tables.Cell]] = [[] for _ in table.rows]
    for index, row in enumerate(table.rows):
        for column, cell in enumerate(row.cells):
            if not cell.is_spanned:
                for covered in rows[index : index + cell.span_height]:
                    covered.append(tables.Cell(_text(cell.text_frame), column, cell.span_width))
    rows = [sorted(row, key=lambda cell: cell.column) for row in rows]
    while len(rows) > 1 and len(rows[0]) == 1 < len(rows[1]):
        yield Piece(rows.pop(0)[0].text)
    # New tables all come with a header row, whatever gets typed into it.
    names = [cell.text for cell in rows[0]] if rows else []
    count = int(tables.looks_like_names(names) or (table.first_row and len(names) > 2))
    header = rows[:count]
    if count and len(rows) > 2 and any(cell.span > 1 for cell in rows[0]):
        header.append([cell for cell in rows[1] if cell not in rows[0]])
    yield from tables.table_pieces(header, rows[len(header) :])
