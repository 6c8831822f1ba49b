"""Finds the words that leave no mark: the page looks the same when drawn without them."""

import math
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from retrieval.extraction.pdf.boxes import Box
from retrieval.extraction.pdf.doubts import SMALLEST_TEXT, doubtful_text, is_alike
from retrieval.extraction.pdf.words import PageText

LONGER_SIDE_PIXELS = 1_000


def visible_text(source: pdfium.PdfPage) -> tuple[PageText, bool]:
    """The page's text without its invisible words, and whether it had any."""
    text = PageText(source.get_textpage())
    if not text.text.strip() or not (handles := doubtful_text(source)):
        return text, False
    comparison = _Comparison(source, handles)

    def is_invisible(word: range) -> bool:
        is_speck = _is_speck(text.box_of(word, loose=True), len(word))
        return is_speck or not comparison.differs(text.box_of(word))

    verdicts = [(owner, is_invisible(word)) for owner, word in text.words_of(handles)]
    if not (hiding := {owner for owner, verdict in verdicts if verdict}):
        return text, False
    # PDFium skips text that repeats what lies beneath it, so it must read again without that.
    hidden = hiding - {owner for owner, verdict in verdicts if not verdict}
    for handle in handles:
        raw.FPDFPageObj_SetIsActive(handle, bytes(handle) not in hidden)
    text = PageText(source.get_textpage())
    text.erase([word for _, word in text.words_of(handles) if is_invisible(word)])
    return text, True


def _is_speck(box: Box, letters: int) -> bool:
    shorter, longer = sorted((box.right - box.left, box.top - box.bottom))
    return shorter < SMALLEST_TEXT and longer < SMALLEST_TEXT * letters


class _Comparison:
    def __init__(self, source: pdfium.PdfPage, handles: list[Any]) -> None:
        scale = LONGER_SIDE_PIXELS / max(*source.get_size(), 1)
        self.bitmap = source.render(scale, draw_annots=False, may_draw_forms=False)
        self.position = self.bitmap.get_posconv(source)
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, False)
        without = source.render(scale, draw_annots=False, may_draw_forms=False)
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, True)
        self.pixels = bytes(self.bitmap.buffer), bytes(without.buffer)

    def differs(self, box: Box) -> bool:
        one, other = self.pixels
        return not all(is_alike(one[row], other[row]) for row in self._rows(box))

    def _rows(self, box: Box) -> Iterator[slice]:
        if not all(map(math.isfinite, box)):
            return
        corners = (box.left, box.bottom), (box.right, box.top)
        left, top, right, bottom = map(
            int, Box.around(self.position.to_bitmap(*c) for c in corners)
        )
        width, height, depth = self.bitmap.width, self.bitmap.height, self.bitmap.n_channels
        # A stroke thinner than a pixel may be drawn on either side of its place.
        left, right = max(left - (right - left < 3), 0), min(right + 1, width)
        for y in range(max(top - 1, 0), min(bottom + 1, height)) if left < right else ():
            start = y * self.bitmap.stride
            yield slice(start + left * depth, start + right * depth)
