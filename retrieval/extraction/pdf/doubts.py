"""Picks out the text on a page that might not show. Most pages have none."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from retrieval.extraction.pdf.boxes import Box
from retrieval.extraction.pdf.drawings import THICKEST_RULE

Colour = tuple[int, ...]

UNPAINTED_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
# Out of 255, for a colour's channel or its opacity.
FAINT = 12
SMALLEST_TEXT = 1.5
# Beyond this a page is an illustration, and only its latest shapes are looked at.
MAX_FILLS = 400


@dataclass(slots=True)
class _Drawn:
    handle: Any
    kind: int
    box: Box
    # The page's edge and every other boundary that cuts it off.
    clips: list[Box]
    is_in_layer: bool
    # Red, green, blue and opacity.
    colour: Colour = field(init=False)

    def __post_init__(self) -> None:
        channels = [ctypes.c_uint() for _ in range(4)]
        is_known = raw.FPDFPageObj_GetFillColor(self.handle, *channels)
        self.colour = tuple(each.value for each in channels) if is_known else (0, 0, 0, 255)


def doubtful_text(source: pdfium.PdfPage) -> list[Any]:
    """PDFium's handles of those pieces of text."""
    drawn = list(_walk(source.raw, pdfium.PdfMatrix(), [Box(*source.get_bbox())]))
    pictures = [each.box for each in drawn if each.kind == raw.FPDF_PAGEOBJ_IMAGE]
    fills = [(turn, each) for turn, each in enumerate(drawn) if _is_fill(each)][-MAX_FILLS:]
    found = []
    for turn, text in enumerate(drawn):
        if text.kind != raw.FPDF_PAGEOBJ_TEXT:
            continue
        if _is_unpainted(text):
            # Text recognition lays its unpainted words over the scan that shows them.
            is_doubtful = not any(map(text.box.meets, pictures))
        else:
            is_doubtful = _is_faint_or_cut(text) or any(
                text.box.meets(fill.box) and (later > turn or is_alike(text.colour, fill.colour))
                for later, fill in fills
            )
        if is_doubtful:
            found.append(text.handle)
    return found


def has_text_layer(source: pdfium.PdfPage) -> bool:
    """Whether another program has recognised the page, and laid unpainted words over it."""
    texts = source.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    return any(raw.FPDFTextObj_GetTextRenderMode(text) in UNPAINTED_MODES for text in texts)


def is_alike(one: Colour | bytes, other: Colour | bytes) -> bool:
    return one == other or all(abs(a - b) <= FAINT for a, b in zip(one, other, strict=True))


def _is_unpainted(text: _Drawn) -> bool:
    mode = raw.FPDFTextObj_GetTextRenderMode(text.handle)
    return mode in UNPAINTED_MODES or text.colour[3] <= FAINT


def _is_faint_or_cut(text: _Drawn) -> bool:
    is_white = min(text.colour[:3]) >= 255 - FAINT
    is_tiny = text.box.top - text.box.bottom < SMALLEST_TEXT and _font_is_tiny(text)
    is_cut = not all(clip.encloses(text.box) for clip in text.clips)
    return is_white or is_tiny or is_cut or text.is_in_layer


def _font_is_tiny(text: _Drawn) -> bool:
    """A full stop or a dash is flat in any font."""
    size, matrix = ctypes.c_float(), raw.FS_MATRIX()
    raw.FPDFTextObj_GetFontSize(text.handle, size)
    raw.FPDFPageObj_GetMatrix(text.handle, matrix)
    return size.value * (abs(matrix.c) + abs(matrix.d)) < 2 * SMALLEST_TEXT


def _is_fill(shape: _Drawn) -> bool:
    left, bottom, right, top = shape.box
    if shape.kind != raw.FPDF_PAGEOBJ_PATH or min(right - left, top - bottom) <= THICKEST_RULE:
        return False
    fill = ctypes.c_int()
    raw.FPDFPath_GetDrawMode(shape.handle, fill, ctypes.c_int())
    return bool(fill.value)


def _walk(
    parent: Any, matrix: pdfium.PdfMatrix, clips: list[Box], form: _Drawn | None = None
) -> Iterator[_Drawn]:
    count = raw.FPDFFormObj_CountObjects if form else raw.FPDFPage_CountObjects
    get = raw.FPDFFormObj_GetObject if form else raw.FPDFPage_GetObject
    edges, own = [ctypes.c_float() for _ in range(4)], raw.FS_MATRIX()
    for index in range(count(parent)):
        handle = get(parent, index)
        kind = raw.FPDFPageObj_GetType(handle)
        raw.FPDFPageObj_GetBounds(handle, *edges)
        box = Box(*(edge.value for edge in edges))
        item = _Drawn(handle, kind, box.placed(matrix) if form else box, clips, False)
        if kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM):
            item.clips = [
                *clips,
                *(each.placed(matrix) if form else each for each in _clips(handle)),
            ]
            item.is_in_layer = bool(form and form.is_in_layer) or _is_in_layer(handle)
        if kind == raw.FPDF_PAGEOBJ_FORM and raw.FPDFPageObj_GetMatrix(handle, own):
            inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
            yield from _walk(handle, inner, item.clips, item)
        else:
            yield item


def _clips(handle: Any) -> Iterator[Box]:
    clip = raw.FPDFPageObj_GetClipPath(handle)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = []
        for index in range(min(raw.FPDFClipPath_CountPathSegments(clip, path), 20)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            points.append((x.value, y.value))
        if points:
            yield Box.around(points)


def _is_in_layer(handle: Any) -> bool:
    """A layer, which the format calls optional content, can be switched off."""
    for index in range(raw.FPDFPageObj_CountMarks(handle)):
        name = (raw.FPDF_WCHAR * 4)()
        mark = raw.FPDFPageObj_GetMark(handle, index)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
        if bytes(name) == "OC\0\0".encode("utf-16-le"):
            return True
    return False
