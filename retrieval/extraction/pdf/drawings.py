"""What a page draws besides text: straight lines and pictures."""

import ctypes
from collections.abc import Iterator
from itertools import islice, pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from retrieval.extraction.pdf.model import Page, Rule, turned

Point = tuple[float, float]

# Beyond these a page is an illustration, and its lines rule no table.
MAX_POINTS = 40_000
MAX_RULES = 400
THICKEST_RULE = 3.0


def add_drawings(page: Page, source: pdfium.PdfPage, turns: int) -> list[Rule]:
    """Returns the horizontal lines as drawn, before near ones are merged."""
    horizontals, verticals = [], []
    pictured, points = 0.0, 0
    for handle, matrix in _objects(source.raw, pdfium.PdfMatrix(), is_form=False):
        if raw.FPDFPageObj_GetType(handle) == raw.FPDF_PAGEOBJ_IMAGE:
            pictured += abs(matrix.a * matrix.d - matrix.b * matrix.c)
        elif (points := points + raw.FPDFPath_CountSegments(handle)) <= MAX_POINTS:
            for (x0, y0), (x1, y1) in _strokes(handle, matrix, turns):
                if abs(y1 - y0) < 1 < abs(x1 - x0):
                    horizontals.append(Rule(y0, min(x0, x1), max(x0, x1)))
                elif abs(x1 - x0) < 1 < abs(y1 - y0):
                    verticals.append(Rule(x0, min(y0, y1), max(y0, y1)))
    page.horizontals, page.verticals = merged(horizontals), merged(verticals)
    width, height = source.get_size()
    # Letters that were turned into outlines are as unreadable as a scan.
    is_only_drawn = not page.words and (pictured > 0 or points > 500)
    page.pictured = pictured / max(width * height, 1)
    page.is_picture = is_only_drawn or page.pictured > 0.5
    return horizontals


def _objects(
    parent: object, outer: pdfium.PdfMatrix, is_form: bool
) -> Iterator[tuple[object, pdfium.PdfMatrix]]:
    """Paths and images, each with the matrix that places it on the page."""
    count = raw.FPDFFormObj_CountObjects if is_form else raw.FPDFPage_CountObjects
    get = raw.FPDFFormObj_GetObject if is_form else raw.FPDFPage_GetObject
    own = raw.FS_MATRIX()
    for index in range(count(parent)):
        handle = get(parent, index)
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_TEXT or not raw.FPDFPageObj_GetMatrix(handle, own):
            continue
        matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            yield from _objects(handle, matrix, is_form=True)
        else:
            yield handle, matrix


def _strokes(path: object, matrix: pdfium.PdfMatrix, turns: int) -> Iterator[tuple[Point, Point]]:
    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    for shape in _shapes(path, matrix, turns):
        xs, ys = zip(*shape, strict=True)
        # Many programs draw a line as a thin filled box. A thick one is a background.
        if is_stroked.value or min(max(xs) - min(xs), max(ys) - min(ys)) <= THICKEST_RULE:
            yield from pairwise(shape)


def _shapes(path: object, matrix: pdfium.PdfMatrix, turns: int) -> list[list[Point]]:
    shapes: list[list[Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not shapes or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            shapes.append([])
        across, up = matrix.on_point(x.value, y.value)
        shapes[-1].append(turned(across, up, turns))
    return shapes


def merged(rules: list[Rule]) -> list[Rule]:
    """One rule for each that the eye sees, though it be doubled or drawn cell by cell."""
    snapped: list[Rule] = []
    for rule in sorted(rules):
        is_near = snapped and rule.at - snapped[-1].at <= THICKEST_RULE + 1
        snapped.append(Rule(snapped[-1].at, rule.start, rule.end) if is_near else rule)
    whole: list[Rule] = []
    for rule in sorted(snapped):
        if whole and whole[-1].at == rule.at and whole[-1].reaches(rule.start, THICKEST_RULE):
            whole[-1] = Rule(rule.at, whole[-1].start, max(whole[-1].end, rule.end))
        else:
            whole.append(rule)
    return list(islice((rule for rule in whole if rule.end - rule.start > 6), MAX_RULES))
