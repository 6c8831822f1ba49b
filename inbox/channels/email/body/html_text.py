"""Turns a mail's HTML into lines of text, with quotes marked as they are in plain text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from selectolax.lexbor import LexborHTMLParser, LexborNode

from inbox.channels.email.body.lines import INVISIBLE, Line
from inbox.channels.email.body.thinning import thinned

UNSEEN = re.compile(r"head|iframe|noembed|noframes|script|select|style|svg|template|title|xml")
BLOCK = re.compile(
    r"address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|figcaption|figure"
    r"|footer|form|h[1-6r]|header|li|main|nav|[ou]l|p|pre|section|summary|table|tr"
)
SPACED = re.compile(r"blockquote|h[1-6r]|p|pre")
HIDDEN = re.compile(
    r"(?:^|;)(?:display:none|visibility:hidden|opacity:0(?![.\d]))"
    r"|^(?=.*overflow:hidden)(?:.*;)?max-height:0(?![.\d])"
)
NO_SIZE = re.compile(r"(?:^|;)font-size:(?:0(?![.\d])|1px)")
NO_MARGIN = re.compile(r"margin(?:-bottom)?:0(?![.\d])")
SIGNATURES = {"gmail_signature", "moz-signature", "signature", "ms-outlook-mobile-signature"}
QUOTES = {"yahoo_quoted", "protonmail_quote"}
HISTORY = "divrplyfwdmsg"
LINK = re.compile(r"(?:https?://|mailto:|tel:)", re.I)
DEEPEST_MARK = 10


@dataclass(frozen=True)
class Place:
    """What an element inherits from those around it."""

    quotes: int = 0
    lists: int = 0
    numbers: Iterator[int] | None = None
    is_signature: bool = False
    is_preformatted: bool = False


def html_lines(html: str) -> list[Line]:
    writer = _Writer()
    body = LexborHTMLParser(thinned(html)).body
    # A stack of generators stands in for recursion, which deep markup would exhaust.
    stack = [writer.visit(body, Place())] if body else []
    while stack:
        if child := next(stack[-1], None):
            stack.append(writer.visit(*child))
        else:
            stack.pop()
    writer.end_line()
    return writer.lines


class _Writer:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.pieces: list[str] = []
        self.place = Place()
        self.bullet = ""
        self.separator = ""
        self.opens_history = False
        self.written: list[str] = []

    def visit(self, node: LexborNode, outer: Place) -> Iterator[tuple[LexborNode, Place]]:
        tag = node.tag or ""
        if node.is_text_node:
            self._write(node.text_content or "", outer)
        if tag == "br":
            self.end_line(even_if_empty=True)
            return
        if not node.is_element_node or _is_unseen(node):
            return
        place = _place_inside(node, outer)
        self._edge(node)
        self._open(node, place)
        label_start = len(self.written)
        for child in node.iter(include_text=True):
            yield child, place
        if tag == "a":
            self._write(_link_note(node, "".join(self.written[label_start:])), place)
        if tag == "li":
            self.end_line()
            self.bullet = ""
        self._edge(node)

    def end_line(self, *, even_if_empty: bool = False) -> None:
        text = "".join(self.pieces)
        # Its trailing space tells a signature's dashes from any others.
        is_delimiter = text in ("-- ", "--\xa0")
        text = text.rstrip() if self.place.is_preformatted else " ".join(text.split())
        if text:
            marks = "> " * min(self.place.quotes, DEEPEST_MARK)
            line = Line(marks + self.bullet + ("-- " if is_delimiter else text))
            line.is_in_signature, line.opens_history = self.place.is_signature, self.opens_history
            self.lines.append(line)
            self.bullet, self.opens_history = "", False
        elif even_if_empty:
            self.lines.append(Line(""))
        self.pieces, self.separator = [], ""

    def _edge(self, node: LexborNode) -> None:
        if BLOCK.fullmatch(node.tag or "") and not _fills_cell(node):
            self.end_line()
            if _is_spaced(node):
                self.lines.append(Line(""))

    def _open(self, node: LexborNode, place: Place) -> None:
        self.opens_history |= HISTORY in _names(node)
        match node.tag:
            case "td" | "th":
                self.separator = " | " if self.pieces else ""
            case "li":
                indent = "  " * min(place.lists - 1, DEEPEST_MARK)
                self.bullet = indent + (f"{next(place.numbers)}. " if place.numbers else "- ")
            case "img":
                alt = (node.attrs.get("alt") or "").strip()
                self._write(alt and f" [image: {alt}] ", place)

    def _write(self, text: str, place: Place) -> None:
        text = INVISIBLE.sub("", text)
        for at, piece in enumerate(text.split("\n") if place.is_preformatted else [text]):
            if at:
                self.end_line(even_if_empty=True)
            if piece.strip():
                self.place = place
                piece, self.separator = self.separator + piece, ""
            elif not self.pieces:
                # Outlook writes an empty line as a paragraph with one fixed space.
                if "\xa0" in piece:
                    self.lines.append(Line(""))
                continue
            self.pieces.append(piece)
            self.written.append(piece)


def _place_inside(node: LexborNode, place: Place) -> Place:
    if _is_quote(node):
        place = replace(place, quotes=place.quotes + 1)
    if node.tag in ("ol", "ul"):
        start = node.attrs.get("start") or ""
        first = int(start) if start.isdecimal() and len(start) < 7 else 1
        numbers = count(first) if node.tag == "ol" else None
        place = replace(place, lists=place.lists + 1, numbers=numbers)
    if node.tag == "pre" or "white-space:pre" in _style(node):
        place = replace(place, is_preformatted=True)
    return replace(place, is_signature=True) if _names(node) & SIGNATURES else place


def _is_quote(node: LexborNode) -> bool:
    if node.tag == "blockquote":
        # Gmail's indent button makes a blockquote with no bar.
        is_indent = "border:none" in _style(node) and "40px" in _style(node)
        return not is_indent or node.attrs.get("type") == "cite"
    # An answer between quoted lines lies inside this box, though outside its blockquotes.
    if "gmail_quote" in _names(node):
        return not node.css_first("blockquote") and not _follows_quote(node)
    return bool(_names(node) & QUOTES)


def _follows_quote(node: LexborNode) -> bool:
    """Gmail splits its box in two where one presses Enter, and the halves share its class."""
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before is not None and "gmail_quote" in _names(before)


def _is_unseen(node: LexborNode) -> bool:
    if UNSEEN.fullmatch(node.tag or "") or "hidden" in node.attrs or "preheader" in _names(node):
        return True
    style = _style(node)
    # A box with no font size may hold others that have their own.
    return bool(HIDDEN.search(style) or (NO_SIZE.search(style) and not any(node.iter())))


def _is_spaced(node: LexborNode) -> bool:
    is_mere_line = NO_MARGIN.search(_style(node)) or any(
        name.startswith("mso") for name in _names(node)
    )
    return bool(SPACED.fullmatch(node.tag or "")) and not is_mere_line


def _fills_cell(node: LexborNode) -> bool:
    """Outlook wraps each cell's text in a paragraph, which should not break the row."""
    cell = node.parent
    if node.tag not in ("p", "div") or cell is None or cell.tag not in ("td", "th"):
        return False
    return not _names(node) & {HISTORY} and all(
        child.mem_id == node.mem_id for child in cell.iter()
    )


def _link_note(link: LexborNode, label: str) -> str:
    address = (link.attrs.get("href") or "").strip()
    if not LINK.match(address) or not label.strip() or _bare(address) == _bare(label):
        return ""
    return f" ({address.removeprefix('mailto:').removeprefix('tel:')})"


def _bare(address: str) -> str:
    return re.sub(r"\W|^www\.", "", LINK.sub("", address.strip().lower()))


def _names(node: LexborNode) -> set[str]:
    # Outlook prefixes the names in mail that it has displayed.
    names = f"{node.attrs.get('id') or ''} {node.attrs.get('class') or ''}".lower().split()
    return {name.removeprefix("x_") for name in names}


def _style(node: LexborNode) -> str:
    return "".join((node.attrs.get("style") or "").lower().split())
