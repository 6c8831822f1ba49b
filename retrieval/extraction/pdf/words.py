"""A page's words, each with its place, size and weight."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from retrieval.extraction.pdf.boxes import Box
from retrieval.extraction.pdf.model import Span, turned

# PDFium writes \x02 for a hyphen that ends a line, and runs the next line on after it.
WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
# The last is the minus sign of the Symbol font.
HYPHENS = str.maketrans(dict.fromkeys("\x02\xad\u2010\u2011\ufffe\uf02d", "-"))
# Word draws its bullets with symbol fonts, whose characters are private ones.
SYMBOL = re.compile(r"[\uf000-\uf0ff]")
BOLD_NAME = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|(?:cm|sf|ec)(?:ss)?bx", re.IGNORECASE)
UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
DIGIT_PAIR = re.compile(r"(?<=\d)\d")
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
        # PDFium frees the text once nothing refers to it.
        self.text_page, self.handle = text_page, text_page.raw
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

    def words_of(self, objects: list[Any]) -> Iterator[tuple[bytes, range]]:
        """Each word, or part of one, that these text objects draw: by which, and its places."""
        addresses = set(map(bytes, objects))
        for word in WORD.finditer(self.text):
            for address, run in groupby(range(*word.span()), key=self._address):
                if address in addresses:
                    places = list(run)
                    yield address, range(places[0], places[-1] + 1)

    def box_of(self, places: range, loose: bool = False) -> Box:
        """Around the letters' ink, or if loose, around all the room that the font gives them."""
        points = []
        edges = [ctypes.c_double() for _ in range(4)]
        for index in places:
            if loose:
                raw.FPDFText_GetLooseCharBox(self.handle, index, self.box)
                points += [(self.box.left, self.box.bottom), (self.box.right, self.box.top)]
            else:
                raw.FPDFText_GetCharBox(self.handle, index, *edges)
                left, right, bottom, top = (edge.value for edge in edges)
                points += [(left, bottom), (right, top)]
        return Box.around(points)

    def erase(self, words: list[range]) -> None:
        erased = {index for word in words for index in word}
        if erased:
            self.text = "".join(" " if i in erased else each for i, each in enumerate(self.text))

    def letters(self, word: Span) -> list[Span]:
        places = range(word.order, word.order + len(word.text))
        return [self._span(index, index + 1, self._style(index)) for index in places]

    def words_by_direction(self) -> dict[int, list[Span]]:
        found: dict[int, list[Span]] = defaultdict(list)
        for match in WORD.finditer(self.text):
            style = self._style(match.start())
            found[style.turns].extend(self._words(match.start(), match.end(), style))
        return found

    def _words(self, start: int, end: int, style: _Style) -> Iterator[Span]:
        word = self._span(start, end, style)
        # A mark may lie inside the word, as in "10¹,".
        places = [end - 1, *(digit.start() for digit in DIGIT_PAIR.finditer(self.text, start, end))]
        is_level = all(abs(self._origin(index, style)[1] - word.y) < 1 for index in places)
        fits = 0 <= word.right - word.left <= (end - start) * style.size * 1.1
        if end - start == 1 or style.turns == DIAGONAL or (fits and is_level):
            yield word
            return
        # A footnote's mark, or two things that PDFium saw no space between.
        yield from self.letters(word)

    def _span(self, start: int, end: int, style: _Style) -> Span:
        left, y = self._origin(start, style)
        box, turns = self.box, max(style.turns, 0)
        raw.FPDFText_GetLooseCharBox(self.handle, end - 1, box)
        right = (box.right, box.top, -box.left, -box.bottom)[turns]
        text = self.text[start:end].translate(HYPHENS)
        text = "•" if SYMBOL.fullmatch(text) else text
        return Span(text, left, right, y, style.size, style.is_bold, start)

    def _origin(self, index: int, style: _Style) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        return turned(self.x.value, self.y.value, max(style.turns, 0))

    def _address(self, index: int) -> bytes:
        return bytes(raw.FPDFText_GetTextObject(self.handle, index))

    def _style(self, index: int) -> _Style:
        address = self._address(index)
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
