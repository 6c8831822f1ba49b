"""What lies on top of a page: links, filled fields, typed notes and a reviewer's strikes."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from retrieval.extraction.pdf.boxes import Box

NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
TICKED_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
TALLEST_STRIKE = 14  # in points; a hand-drawn one wavers
CHOICE_FIELDS = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


@dataclass
class Annotations:
    links: list[tuple[Box, str]] = field(default_factory=list)
    values: list[tuple[Box, str]] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    covers: list[Box] = field(default_factory=list)


def read_annotations(source: pdfium.PdfPage) -> Annotations:
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(source)):
        handle = raw.FPDFPage_GetAnnot(source, index)
        try:
            if not raw.FPDFAnnot_GetFlags(handle) & NOT_SHOWN:
                _add(found, handle, source)
        finally:
            raw.FPDFPage_CloseAnnot(handle)
    page_box = Box(*source.get_bbox())
    found.values = [(box, text) for box, text in found.values if text and box.meets(page_box)]
    return found


def _add(found: Annotations, handle: Any, source: pdfium.PdfPage) -> None:
    match raw.FPDFAnnot_GetSubtype(handle):
        case raw.FPDF_ANNOT_LINK if address := _address(handle, source.pdf):
            found.links += [(box, address) for box in _marked_boxes(handle)]
        case raw.FPDF_ANNOT_STRIKEOUT:
            found.strikes += _marked_boxes(handle)
        case raw.FPDF_ANNOT_INK | raw.FPDF_ANNOT_LINE | raw.FPDF_ANNOT_POLYLINE:
            found.strikes += [box for box in [_box(handle)] if _is_flat(box)]
        case raw.FPDF_ANNOT_REDACT:
            found.covers += _marked_boxes(handle)
        case raw.FPDF_ANNOT_SQUARE | raw.FPDF_ANNOT_CIRCLE if _is_opaque(handle):
            found.covers.append(_box(handle))
        case raw.FPDF_ANNOT_FREETEXT:
            text = _string(raw.FPDFAnnot_GetStringValue, handle, b"Contents")
            found.values.append((_box(handle), text))
        case raw.FPDF_ANNOT_WIDGET:
            found.values.append((_box(handle), _field_value(handle, source.pdf.formenv)))


def _is_flat(box: Box) -> bool:
    return box.top - box.bottom < min(TALLEST_STRIKE, box.right - box.left)


def _is_opaque(shape: Any) -> bool:
    """IC is its interior colour, and CA its opacity."""
    opacity = ctypes.c_float(1)
    raw.FPDFAnnot_GetNumberValue(shape, b"CA", opacity)
    return bool(raw.FPDFAnnot_HasKey(shape, b"IC")) and opacity.value > 0.9


def _box(handle: Any) -> Box:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(handle, rect)
    return Box.around([(rect.left, rect.bottom), (rect.right, rect.top)])


def _marked_boxes(handle: Any) -> list[Box]:
    """One for each line of text that is marked."""
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(handle)):
        raw.FPDFAnnot_GetAttachmentPoints(handle, index, quad)
        boxes.append(Box.around([(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3)]))
    return boxes or [_box(handle)]


def _address(handle: Any, pdf: pdfium.PdfDocument) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(handle))
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(pdf, action, None, 0) or 1)
    raw.FPDFAction_GetURIPath(pdf, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace").strip()


def _field_value(handle: Any, form: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, handle) if form else -1
    # Joining PDFs often keeps the fields and loses the form that lists them.
    if kind == -1:
        is_text = _string(raw.FPDFAnnot_GetStringValue, handle, b"FT") == "Tx"
        return _string(raw.FPDFAnnot_GetStringValue, handle, b"V") if is_text else ""
    if kind in TICKED_FIELDS:
        return "☒" if raw.FPDFAnnot_IsChecked(form, handle) else "☐"
    if kind in CHOICE_FIELDS and (chosen := ", ".join(_chosen(handle, form))):
        return chosen
    if kind == raw.FPDF_FORMFIELD_TEXTFIELD:
        if raw.FPDFAnnot_GetFormFieldFlags(form, handle) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
            return ""
    elif kind not in CHOICE_FIELDS:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, handle)


def _chosen(handle: Any, form: Any) -> Iterator[str]:
    """A list shows its options' labels, and stores their codes."""
    for index in range(raw.FPDFAnnot_GetOptionCount(form, handle)):
        if raw.FPDFAnnot_IsOptionSelected(form, handle, index):
            yield _string(raw.FPDFAnnot_GetOptionLabel, form, handle, index)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return " ".join(bytes(buffer).decode("utf-16-le", errors="replace").rstrip("\0").split())
