"""Parses HTML into a tree that holds what a browser would show as current."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from retrieval.extraction.cleaning import one_line
from retrieval.extraction.html.css import Style, Styles

# Answers that a click reveals are hidden too, and they are the point of a FAQ page.
COLLAPSIBLE = re.compile(
    r"answer|resposta|accordion|collaps|panel|faq|\btab(?:s|content|pane)?(?![a-z])|region|until-found"
)
ZERO = re.compile(r"(?:0+\.?0*|\.0+)[a-z%]*")
TINY = re.compile(r"(?:0+\.?0*|\.0+)[a-z%]*|(?:0?\.\d+|1)p[xt]")
COLOURLESS = re.compile(r"white|transparent|#f{3}|#f{6}|rgb\(255,? *255,? *255\)")
FAR_OFF = re.compile(r"-\d{4,}px|-\d{3,}r?em")
LIST_TYPES = {
    **{"decimal": "1", "lower-roman": "i", "upper-roman": "I"},
    **{"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"},
}
SENTENCE = re.compile(r"\w \w+ \w+[.!?](?!\w)")
# Set on an element that CSS lifts above the line, as <sup> is.
RAISED = "data-raised"


def parse(html: str) -> LexborHTMLParser:
    return parse_with_doubts(html)[0]


def parse_with_doubts(html: str) -> tuple[LexborHTMLParser, list[str]]:
    """Also gives the sentences that a style sheet hid, since a script may show them."""
    page = LexborHTMLParser(html)
    styles = Styles(page)
    controlled = {node.attrs.get("aria-controls") for node in page.css("[aria-controls]")}
    emptied = page.css("s, strike, del")
    removed: list[LexborNode] = []
    doubts = []
    for node, style in styles:
        _note_in_attributes(node, style)
        if "line-through" in style.get("text-decoration", ""):
            emptied.append(node)
        if _is_colourless(node, style, styles):
            emptied.append(node)
        if _is_hidden(node, style) and not (
            (node.id and node.id in controlled)
            or styles.may_be_shown(node)
            or _is_revealed(node, styles)
        ):
            (removed if style.get("display") == "none" else emptied).append(node)
            if _is_doubtful(node):
                doubts.append(one_line(node.text(separator=" ")))
    # An emptied cell keeps its column, and an emptied item its number.
    for node in emptied:
        removed += _contents(node)
    # Only detached, since the list may also hold their descendants.
    for node in removed:
        node.decompose(recursive=False)
    return page, doubts


def _is_doubtful(node: LexborNode) -> bool:
    is_hidden_by_hand = "hidden" in node.attributes or "style" in node.attributes
    return not is_hidden_by_hand and bool(SENTENCE.search(node.text()))


def _contents(node: LexborNode) -> list[LexborNode]:
    if node.tag == "tr":
        return [content for cell in node.iter() for content in _contents(cell)]
    return list(node.iter(include_text=True))


def _note_in_attributes(node: LexborNode, style: Style) -> None:
    is_lifted = style.get("position") == "relative" and style.get("top", "").startswith("-")
    if is_lifted or style.get("vertical-align") in ("super", "top", "text-top"):
        node.attrs[RAISED] = ""
    if node.tag in ("ol", "ul", "li"):
        for name in LIST_TYPES.keys() & style.get("list-style", "").split():
            node.attrs["type"] = LIST_TYPES[name]


def _is_hidden(node: LexborNode, style: Style) -> bool:
    if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse"):
        return style.get("display") == "none" or not _is_scripted(node)
    is_far_off = any(FAR_OFF.fullmatch(style.get(side, "")) for side in ("left", "top"))
    if is_far_off and style.get("position") in ("absolute", "fixed"):
        return True
    # A box with no font size may hold others that have their own.
    if TINY.fullmatch(style.get("font-size", "")) and next(node.iter(), None) is None:
        return True
    return bool(ZERO.fullmatch(style.get("opacity", ""))) and not _fades_in(node, style)


def _is_colourless(node: LexborNode, style: Style, styles: Styles) -> bool:
    """White or transparent, where it is sure that nothing lies behind it."""
    if not COLOURLESS.fullmatch(style.get("color", "")) or next(node.iter(), None) is not None:
        return False
    box: LexborNode | None = node
    while box is not None and box.is_element_node:
        settings = {**box.attributes, **styles.of(box)}
        for name, value in settings.items():
            is_backdrop = "background" in name or name in ("bgcolor", "position")
            if is_backdrop and not COLOURLESS.fullmatch((value or "").lower()):
                return False
        box = box.parent
    return styles.is_complete


def _fades_in(node: LexborNode, style: Style) -> bool:
    return _is_scripted(node) or not style.keys().isdisjoint(
        ("animation", "transition", "transform")
    )


def _is_scripted(node: LexborNode) -> bool:
    return any(name.startswith("data-") for name in node.attributes)


def _is_revealed(node: LexborNode, styles: Styles) -> bool:
    """By a click, or by a script once the page has loaded."""
    if node.tag in ("html", "body") or node.css_first("main, [role=main]"):
        return True
    attributes = {**node.attributes, "style": ""}, {**(node.parent or node).attributes, "style": ""}
    names = " ".join(value for each in attributes for value in each.values() if value)
    return bool(COLLAPSIBLE.search(names.lower())) or _is_the_only_answer(node, styles)


def _is_the_only_answer(node: LexborNode, styles: Styles) -> bool:
    """It follows something to click, or a question that no visible text answers."""
    before, after = _neighbour(node, "prev"), _neighbour(node, "next")
    if before is None:
        return False
    if before.tag == "button" or (before.is_element_node and "onclick" in before.attributes):
        return True
    is_answered = not (
        after is None
        or after.tag == before.tag
        or re.fullmatch(r"h\d", after.tag or "")
        or (after.is_element_node and _is_hidden(after, styles.of(after)))
    )
    return before.text().rstrip().endswith("?") and not is_answered


def _neighbour(node: LexborNode, side: str) -> LexborNode | None:
    near: LexborNode | None = getattr(node, side)
    while near is not None and not (near.text() or "").strip():
        near = getattr(near, side)
    return near
