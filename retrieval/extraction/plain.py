"""Plain text: paragraphs as typed, with the headings that people mark by hand."""

import re
from collections.abc import Iterator
from pathlib import Path

from retrieval.extraction.blocks import Extraction
from retrieval.extraction.decoding import decode
from retrieval.extraction.outline import Piece, assemble

PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
HASHED = re.compile(r"(#{1,6}) +(\S[^\n]*)(?:\n|$)")
UNDERLINED = re.compile(r"([^\n]+)\n *(={3,}|-{3,}) *(?:\n|$)")
CAPITALS = re.compile(r"(?:\d[\d.]* +)?[A-ZÀ-Ý]{2}[A-ZÀ-Ý ,/&-]{2,60}\??")
CAPITALS_LEVEL = 3


def read(path: Path) -> Extraction:
    return assemble(pieces(decode(path)))


def pieces(text: str) -> Iterator[Piece]:
    for paragraph in PARAGRAPH_BREAK.split(text.strip()):
        if match := HASHED.match(paragraph):
            yield Piece(match[2], level=len(match[1]))
        elif match := UNDERLINED.match(paragraph):
            yield Piece(match[1], level=1 if "=" in match[2] else 2)
        elif match := CAPITALS.fullmatch(paragraph.strip()):
            yield Piece(match[0], level=CAPITALS_LEVEL)
            continue
        yield Piece(paragraph[match.end() if match else 0 :])
