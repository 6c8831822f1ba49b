"""Markdown in WhatsApp's own marks, in pieces that it accepts."""

import regex
from markdown_it.tree import SyntaxTreeNode as Node

from inbox.markup import parser

MARKS = {"strong": "*", "em": "_", "s": "~"}
# After a full stop that is not a list item's number, or at the end of a line.
SENTENCE_END = regex.compile(r"""(?m)(?<!^\s*\d+)[.!?…]+["”’)*_~]*(?=\s)|(?=\n)""")
WORD_END = regex.compile(r"(?=\s)")
CHARACTER_END = regex.compile(r"\X")

_markdown = parser()


def from_markdown(text: str) -> str:
    return _blocks(Node(_markdown.parse(text)), "\n\n").strip() or text.strip()


def split(text: str, limit: int) -> list[str]:
    pieces = []
    while len(text) > limit:
        cut = _last_break(text[: limit + 1], limit)
        pieces.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return [piece for piece in [*pieces, text] if piece]


def _last_break(text: str, limit: int) -> int:
    for pattern in (SENTENCE_END, WORD_END, CHARACTER_END):
        if ends := [found.end() for found in pattern.finditer(text) if 0 < found.end() <= limit]:
            return ends[-1]
    return limit


def _blocks(parent: Node, separator: str) -> str:
    return separator.join(filter(None, map(_block, parent.children)))


def _block(node: Node) -> str:
    match node.type:
        case "heading":
            words = _inline(node.children[0], frozenset("*"))
            return words and f"*{words}*"
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_item, node.children))
        case "blockquote":
            return "\n".join(f"> {line}" for line in _blocks(node, "\n").splitlines())
        case "fence":
            return f"```{node.content.rstrip()}```"
        case "table":
            return _table(node)
        case "inline":
            return _inline(node, frozenset())
    return _blocks(node, "\n")


def _item(item: Node) -> str:
    marker = f"{item.info}{item.markup}" if item.info else "-"
    return f"{marker} " + _blocks(item, "\n").replace("\n", "\n  ")


def _table(table: Node) -> str:
    """A phone has no room for columns, so each row becomes a list item."""
    head, *rows = [
        [_block(cell) for cell in row.children] for part in table.children for row in part.children
    ]
    lines = [
        "; ".join(
            f"{name}: {cell}" if name else cell
            for name, cell in zip(head, row, strict=False)
            if cell
        )
        for row in rows
    ]
    return "\n".join(f"- {line}" for line in lines) or " | ".join(head)


def _inline(parent: Node, open_marks: frozenset[str]) -> str:
    text = ""
    for node in parent.children:
        if mark := MARKS.get(node.type, ""):
            inner = _inline(node, open_marks | {mark})
            text += inner if mark in open_marks else f"{mark}{inner}{mark}"
        else:
            text += _span(node, open_marks)
    return text


def _span(node: Node, open_marks: frozenset[str]) -> str:
    match node.type:
        case "softbreak" | "hardbreak":
            return "\n"
        case "code_inline":
            return f"`{node.content}`"
        case "link" | "image":
            label = _inline(node, open_marks)
            url = str(node.attrs.get("href") or node.attrs.get("src") or "").removeprefix("mailto:")
            is_bare = not url or label == url or node.markup in ("autolink", "linkify")
            return label if is_bare else f"{label} ({url})" if label else url
    return node.content
