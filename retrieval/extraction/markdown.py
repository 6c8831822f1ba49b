"""Markdown, read so that plain text passes through it unharmed."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.tree import SyntaxTreeNode

from retrieval.extraction import plain
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.decoding import decode
from retrieval.extraction.escapes import ENTITIES
from retrieval.extraction.markdown_inline import inline_text
from retrieval.extraction.markdown_unseen import PLACEHOLDER, without_unseen
from retrieval.extraction.outline import Piece, assemble
from retrieval.extraction.tables import Row, as_row, table_pieces

MAX_NESTING = 40
# Without the reference rule, "[1]: https://…" and "[Note]: urgent" stay in the text.
PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING})
    .enable("table")
    .disable(["reference", "inline"])
)
FRONT_MATTER = re.compile(r"\s*---[ \t]*\n([\w-]+:.{0,5000}?)\n---[ \t]*(?:\n|$)", re.DOTALL)
TITLE_LINE = re.compile(r"^(?:title|t[ií]tulo):(.*)$", re.IGNORECASE | re.MULTILINE)
HTML_BLOCK = re.compile(r"<(table|div|p|ul|ol|dl|h[1-6])\b.*</\1>", re.DOTALL)
MAX_HTML_CHARACTERS = 20_000
# The parser pads short rows, so a wide header over many lines would cost their product.
WIDE_TABLE = re.compile(r"(?:\|[ :]*+-[-: ]*+){64}")


def read(path: Path) -> Extraction:
    title, text = _split_title(decode(path, ENTITIES).replace("\0", ""))
    return assemble(_document(without_unseen(text)), title)


def as_seen(text: str) -> str:
    """Without its front matter, and what it hides or strikes through."""
    return without_unseen(_split_title(text)[1])


def _split_title(text: str) -> tuple[str, str]:
    """Front matter that has a title is metadata; anything else between rules is text."""
    front = FRONT_MATTER.match(text)
    title = front and TITLE_LINE.search(front[1])
    if not front or not title or not text[front.end() :].strip():
        return "", text
    return title[1].strip().strip("\"'"), text[front.end() :]


def _document(text: str) -> Iterator[Piece]:
    tokens = [] if WIDE_TABLE.search(text) else PARSER.parse(text)
    # The parser drops whatever lies deeper than its limit.
    if not tokens or any(token.level >= MAX_NESTING - 1 for token in tokens):
        return plain.pieces(text)
    return _pieces(SyntaxTreeNode(tokens).children, text.split("\n"))


def _pieces(nodes: Sequence[SyntaxTreeNode], lines: list[str]) -> Iterator[Piece]:
    for node in nodes:
        match node.type:
            case "heading":
                text = inline_text(node.children[0].content)
                yield Piece(text, level=0 if "\n" in text else int(node.tag[1]))
            case "paragraph":
                yield from _paragraph(node.children[0].content)
            case "bullet_list" | "ordered_list":
                yield Piece("\n".join(_items(node.children, lines)))
            case "table":
                rows = [_row(row, lines) for part in node.children for row in part.children]
                yield from table_pieces(rows[:1], rows[1:])
            case "blockquote":
                yield from _pieces(node.children, lines)
            case "fence" | "code_block":
                # A single word after the fence is a language; more is something a person said.
                said = node.info if " " in node.info.strip() else ""
                yield Piece(f"{said}\n{node.content}")


def _paragraph(source: str) -> Iterator[Piece]:
    if len(source) <= MAX_HTML_CHARACTERS and HTML_BLOCK.fullmatch(source):
        from retrieval.extraction.html.flow import fragment_pieces

        yield from fragment_pieces(source)
    else:
        yield Piece(inline_text(source))


def _items(items: Sequence[SyntaxTreeNode], lines: list[str]) -> Iterator[str]:
    # Writing "1." before every item leaves the counting to the viewer.
    counts = len({item.info for item in items}) == 1
    for index, item in enumerate(items):
        number = str(int(item.info) + index) if item.info and counts and index else item.info
        text = "\n".join(piece.text for piece in _pieces(item.children, lines))
        # A lone "7." is something that a person typed; among others, it was a struck item.
        if text.strip(PLACEHOLDER) or len(items) == 1:
            yield (f"{number}{item.markup} " if number else "- ") + text.replace("\n", "\n  ")


def _row(row: SyntaxTreeNode, lines: list[str]) -> Row:
    cells = [cell.children[0].content for cell in row.children]
    if row.map:
        # The parser drops cells beyond the header's width.
        typed = escapedSplit(lines[row.map[0]].lstrip("> \t").removeprefix("|"))
        cells += typed[len(cells) :]
    return as_row([inline_text(cell.strip()) for cell in cells])
