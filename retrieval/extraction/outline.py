"""Readers yield a flat run of pieces; this files each one under its headings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from retrieval.extraction import limits
from retrieval.extraction.blocks import Block, Extraction
from retrieval.extraction.cleaning import clean, one_line
from retrieval.extraction.problems import Problem, refusal

TYPED_FAQ_ENTRY = re.compile(
    r"(?:p|q|pergunta|question) ?:[^\n]+\n\s*(?:r|a|resposta|answer) ?:", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    # 1 for the outermost heading, 0 for body text. A heading with no text only ends a section.
    level: int = 0
    page: int | None = None
    is_record: bool = False


def assemble(
    pieces: Iterable[Piece], title: str = "", warnings: Iterable[Problem] = ()
) -> Extraction:
    outline = _Outline()
    for piece in _bounded(map(_cleaned, pieces)):
        outline.add(piece)
    outline.close_sections(level=1)
    if not outline.blocks:
        raise refusal("empty")
    problems = list(warnings)
    if lost := sum(block.text.count("\ufffd") for block in outline.blocks):
        problems.append(Problem("lost_characters", {"count": lost}))
    title = one_line(title)[: limits.MAX_HEADING_CHARACTERS]
    return Extraction(title or outline.title, outline.blocks, problems)


def _cleaned(piece: Piece) -> Piece:
    if piece.level and len(heading := one_line(piece.text)) <= limits.MAX_HEADING_CHARACTERS:
        return replace(piece, text=heading)
    text = clean(piece.text)
    return Piece(text, 0, piece.page, piece.is_record or bool(TYPED_FAQ_ENTRY.match(text)))


def _bounded(pieces: Iterable[Piece]) -> Iterator[Piece]:
    characters = 0
    for count, piece in enumerate(pieces, start=1):
        characters += len(piece.text)
        if characters > limits.MAX_TEXT_CHARACTERS or count > limits.MAX_BLOCKS:
            raise refusal("too_much_text")
        yield piece


class _Outline:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.open: list[Piece] = []
        self.path: tuple[str, ...] = ()
        self.awaits_text = False
        self.title = ""

    def add(self, piece: Piece) -> None:
        if piece.level:
            self.close_sections(piece.level)
            if piece.text:
                self._open_section(piece)
        elif piece.text:
            self.blocks.append(Block(piece.text, self.path, piece.page, piece.is_record))
            self.awaits_text = False

    def close_sections(self, level: int) -> None:
        while self.open and self.open[-1].level >= level:
            heading = self.open.pop()
            self.path = self.path[:-1]
            # A heading with nothing under it would be lost, so it becomes text.
            if self.awaits_text:
                self.add(replace(heading, level=0))

    def _open_section(self, heading: Piece) -> None:
        # The title is a top heading that starts the document and has no peer.
        if heading.level == 1:
            self.title = "" if self.blocks else heading.text
        self.open.append(heading)
        self.path += (heading.text,)
        self.awaits_text = True
