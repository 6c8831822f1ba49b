"""Walks HTML in reading order and yields its headings, paragraphs, lists and rows."""

import re
from collections.abc import Iterable
from dataclasses import replace
from html import unescape

from selectolax.lexbor import LexborNode

from retrieval.extraction.cleaning import one_line, with_address
from retrieval.extraction.html import table
from retrieval.extraction.html.appearance import RAISED, parse
from retrieval.extraction.html.lists import marked_children
from retrieval.extraction.outline import Piece

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
UNREAD = {
    *("script", "style", "noscript", "template", "svg", "canvas", "iframe", "object", "video"),
    *("audio", "select", "textarea", "datalist", "title", "rp"),
}
BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "nav", "blockquote"),
    *("address", "figure", "figcaption", "form", "fieldset", "legend", "center", "hr", "li"),
    *("dl", "dt", "dd", "summary", "caption", "tr", "td", "th"),
}
BOXES = {"note", "warning", "tip", "example", "alert", "callout", "admonition", "nota", "aviso"}
SPACE = re.compile(r"[ \t\n\r\f]+")
MARKUP = re.compile(
    r"</(?:p|div|a|li|b|i|em|strong|span|td|h[1-6]|s|del|strike|su[pb])>|<br ?/?>|<p>",
    re.IGNORECASE,
)
ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
NUMBER = re.compile(r"[-+−]?[0-9]")
# Characters that no text uses stand around a raised or lowered number until its paragraph ends.
SUPERSCRIPT, MAYBE_SUPERSCRIPT, SUBSCRIPT, SCRIPT_END = "\ufdd0\ufdd1\ufdd2\ufdd3"


def pieces(node: LexborNode) -> list[Piece]:
    return _pieces_of(node.iter(include_text=True))


def fragment_pieces(html: str) -> list[Piece]:
    body = parse(html).body
    return pieces(body) if body else []


def without_markup(value: str) -> str:
    """A cell or a JSON string as text: help desks export their answers as HTML."""
    if MARKUP.search(value):
        return _joined(fragment_pieces(value))
    return ENTITY.sub(lambda entity: unescape(entity[0]), value).strip()


def _pieces_of(nodes: Iterable[LexborNode]) -> list[Piece]:
    flow = _Flow()
    for node in nodes:
        flow.visit(node)
    flow.end_paragraph()
    return flow.pieces


def _joined(found: Iterable[Piece]) -> str:
    return "\n".join(piece.text for piece in found if piece.text)


def _text(node: LexborNode) -> str:
    return _joined(pieces(node))


class _Flow:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.words: list[str] = []

    def end_paragraph(self) -> None:
        text = _with_scripts_apart("".join(self.words))
        text = re.sub(r" *\n *", "\n", re.sub(r" {2,}", " ", text))
        self.pieces.extend(Piece(part.strip()) for part in text.split("\n\n") if part.strip())
        self.words = []

    def visit(self, node: LexborNode) -> None:
        if node.is_text_node:
            self.words.append(SPACE.sub(" ", node.text_content or ""))
        elif not node.is_element_node or node.tag in UNREAD or _is_control(node):
            return
        elif node.tag == "br":
            self.words.append("\n")
        elif (structure := _structure(node)) is not None:
            self.end_paragraph()
            self.pieces.extend(structure)
        elif node.tag in BLOCKS:
            self.end_paragraph()
            self._visit_children(node)
            self.end_paragraph()
        else:
            self._visit_inline(node)

    def _visit_children(self, node: LexborNode) -> None:
        for child in node.iter(include_text=True):
            self.visit(child)

    def _visit_inline(self, node: LexborNode) -> None:
        words, start = self.words, len(self.words)
        self._visit_children(node)
        if words is not self.words:
            return
        text = (
            "".join(words[start:])
            if node.tag in ("a", "sup", "sub") or RAISED in node.attrs
            else ""
        )
        address = node.attrs.get("href") or ""
        if text and (script := _script(node, text, address)):
            text = f"{script}{text}{SCRIPT_END}"
        if text:
            words[start:] = [with_address(text, address)]


def _script(node: LexborNode, text: str, address: str) -> str:
    """The stand-in that begins a number set apart from the line, if this is one."""
    if not NUMBER.match(text):
        return ""
    if node.tag == "sup":
        return SUPERSCRIPT
    if node.tag == "sub":
        return SUBSCRIPT
    # A link within the page is most likely to a footnote.
    return MAYBE_SUPERSCRIPT if RAISED in node.attrs or address.startswith("#") else ""


def _with_scripts_apart(text: str) -> str:
    """Without a mark, "R$ 99<sup>1</sup>" would read as 991."""
    if SCRIPT_END not in text:
        return text
    text = re.sub(rf"(?<=\d){MAYBE_SUPERSCRIPT}|{SUPERSCRIPT}", "^", text)
    text = re.sub(rf"(?<=\d){SUBSCRIPT}", "_", text)
    text = re.sub(rf"{SCRIPT_END}(?=\d)", " ", text)
    return re.sub(f"[{MAYBE_SUPERSCRIPT}{SUBSCRIPT}{SCRIPT_END}]", "", text)


def _is_control(node: LexborNode) -> bool:
    """A button is not text, unless it is the question that opens an answer."""
    if node.tag != "button" or "aria-expanded" in node.attrs or "?" in node.text():
        return False
    return node.parent is None or node.parent.tag not in HEADINGS


def _structure(node: LexborNode) -> list[Piece] | None:
    """The pieces of an element that is read as a whole; None for one that only holds others."""
    match node.tag:
        case str(tag) if tag in HEADINGS:
            level = 0 if _labels_a_box(node) else int(tag[1])
            return [Piece(_heading(node), level)] if node.text(strip=True) else []
        case "pre":
            for line_break in node.css("br"):
                line_break.replace_with("\n")
            return [Piece(node.text())]
        case "ul" | "ol" if not node.css_first(", ".join((*HEADINGS, "details"))):
            return [Piece(_list(node))]
        case "ol":
            return _numbered_sections(node)
        case "dl":
            return _definitions(node)
        case "details":
            return _disclosure(pieces(node))
        case "table" if table.holds_data(node):
            rows = table.table_rows(node, _text)
            return [_nested(rows)] if _is_in_data_cell(node) else rows
    return None


def _is_in_data_cell(node: LexborNode) -> bool:
    outer = node.parent
    while outer is not None and outer.tag != "table":
        outer = outer.parent
    return outer is not None and table.holds_data(outer)


def _nested(rows: list[Piece]) -> Piece:
    """Brackets keep an inner table's names and values apart from those of the outer row."""
    return Piece(" ".join(f"({row.text.replace(' | ', '; ')})" for row in rows if row.text))


def _labels_a_box(heading: LexborNode) -> bool:
    """The title of a note or an example does not head the text that follows the box."""
    box = heading.parent
    if box is None or heading.tag in ("h1", "h2"):
        return False
    classes = (box.attrs.get("class") or "").lower().split()
    return box.tag in ("aside", "figure") or not BOXES.isdisjoint(classes)


def _heading(node: LexborNode) -> str:
    # An address would be repeated in every passage of the section.
    for link in node.css("a[href]"):
        del link.attrs["href"]
    return _text(node).removesuffix("¶")


def _list(node: LexborNode) -> str:
    lines = []
    for marker, child in marked_children(node):
        if not (text := _joined(_pieces_of([child]))):
            continue
        if child.tag != "li":
            lines.append("  " + text.replace("\n", "\n  "))
        elif marker in ("", "- ") and _holds_only_a_list(child):
            lines.append(text)
        else:
            lines.append(marker + text.replace("\n", "\n  "))
    return "\n".join(lines)


def _holds_only_a_list(item: LexborNode) -> bool:
    children = (each for each in item.iter(include_text=True) if (each.text() or "").strip())
    return all(each.tag in ("ul", "ol") for each in children)


def _numbered_sections(node: LexborNode) -> list[Piece]:
    """A list whose items hold headings: each number goes before the item's first words."""
    found = []
    for marker, child in marked_children(node):
        if own := _pieces_of([child]):
            found += [replace(own[0], text=marker + own[0].text), *own[1:]]
    return found


def _definitions(node: LexborNode) -> list[Piece]:
    entries: list[list[Piece]] = [[]]
    for child in node.iter(include_text=True):
        if child.tag in ("dt", "div"):
            entries.append([])
        entries[-1].extend(_pieces_of([child]))
    return [piece for entry in entries for piece in _disclosure(entry)]


def _disclosure(found: list[Piece]) -> list[Piece]:
    """A term or a summary stays with what explains it; after a question, that is a FAQ entry."""
    if len(found) < 2 or any(piece.level or piece.is_record for piece in found[1:]):
        return found
    label = one_line(found[0].text)
    return [Piece(f"{label}\n{_joined(found[1:])}", is_record="?" in label)]
