"""A page's words, each with its place, size and weight."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2 as pdfium
from pypdfium2 import raw

from retrieval.extraction.pdf.model import Span, turned

# PDFium writes \x02 for a hyphen that ends a line, and runs the next line on after it.
WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
HYPHENS = str.maketrans(dict.fromkeys("\x02\xad\u2010\u2011\ufffe", "-"))
# Word draws its bullets with symbol fonts, whose characters are private ones.
SYMBOL = re.compile(r"[\uf000-\uf0ff]")
BOLD_NAME = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|(?:cm|sf|ec)(?:ss)?bx", re.IGNORECASE)
UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
LOWER_CASE_VOWEL = re.compile(r"[aeiouáéíóúâêôãõ]")
DIAGONAL = -1


@dataclass(frozen=True, slots=True)
class _Style:
    size: float
    is_bold: bool
    turns: int


class PageText:
    """Asks PDFium about whole words where it can: its calls are most of the cost of a PDF."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self.handle = text_page.raw
        codes = (raw.FPDFText_GetUnicode(self.handle, i) for i in range(text_page.count_chars()))
        self.text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        self.styles: dict[bytes, _Style] = {}
        self.x, self.y, self.box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()

    def is_garbled(self) -> bool:
        """A font with no table of characters yields the numbers of its glyphs instead."""
        visible = "".join(self.text.split())
        if len(visible) < 8:
            return False
        if len(UNREADABLE.findall(visible)) > 0.3 * len(visible):
            return True
        # In some such fonts the numbers are the characters, and the text reads well.
        if len(LOWER_CASE_VOWEL.findall(visible)) > 0.2 * len(visible):
            return False
        sample = [word.start() for word in WORD.finditer(self.text)]
        unmapped = sum(raw.FPDFText_HasUnicodeMapError(self.handle, i) == 1 for i in sample)
        return unmapped > len(sample) / 2

    def words_by_direction(self) -> dict[int, list[Span]]:
        found: dict[int, list[Span]] = defaultdict(list)
        for match in WORD.finditer(self.text):
            style = self._style(match.start())
            found[style.turns].extend(self._words(match.start(), match.end(), style))
        return found

    def _words(self, start: int, end: int, style: _Style) -> Iterator[Span]:
        word = self._span(start, end, style)
        last_y = self._origin(end - 1, style)[1]
        fits = 0 <= word.right - word.left <= (end - start) * style.size * 1.1
        if end - start == 1 or style.turns == DIAGONAL or (fits and abs(last_y - word.y) < 1):
            yield word
            return
        # A footnote's mark, or two things that PDFium saw no space between.
        for index in range(start, end):
            yield self._span(index, index + 1, self._style(index))

    def _span(self, start: int, end: int, style: _Style) -> Span:
        left, y = self._origin(start, style)
        box, turns = self.box, max(style.turns, 0)
        raw.FPDFText_GetLooseCharBox(self.handle, end - 1, box)
        right = (box.right, box.top, -box.left, -box.bottom)[turns]
        text = self.text[start:end]
        text = "•" if SYMBOL.fullmatch(text) else text.translate(HYPHENS)
        return Span(text, left, right, y, style.size, style.is_bold, start)

    def _origin(self, index: int, style: _Style) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        return turned(self.x.value, self.y.value, max(style.turns, 0))

    def _style(self, index: int) -> _Style:
        address = bytes(raw.FPDFText_GetTextObject(self.handle, index))
        if address not in self.styles:
            self.styles[address] = self._read_style(index)
        return self.styles[address]

    def _read_style(self, index: int) -> _Style:
        matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        raw.FPDFText_GetFontInfo(self.handle, index, name, len(name), None)
        size = abs(raw.FPDFText_GetFontSize(self.handle, index)) * math.hypot(matrix.c, matrix.d)
        weight = raw.FPDFText_GetFontWeight(self.handle, index)
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        return _Style(
            # Bitmap fonts carry their scale in the glyphs, and state a size near zero.
            size=round(size, 1) if size >= 2 else 10,
            is_bold=bool(BOLD_NAME.search(name.value)) or weight >= 700,
            turns=round(turns) % 4 if abs(turns - round(turns)) < 0.15 else DIAGONAL,
        )
