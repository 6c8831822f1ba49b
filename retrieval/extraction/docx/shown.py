"""Rewrites Word's paragraphs so that their text is what the page shows as current."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from retrieval.extraction.docx.elements import simplify
from retrieval.extraction.docx.markup import (
    W,
    element,
    find,
    is_on,
    set_property,
    text_of,
    text_run,
)
from retrieval.extraction.docx.numbering import Numbering
from retrieval.extraction.docx.styles import Styles

# A field's own marks stay, or its beginning would lose its end.
FIELD_PARTS = {f"{W}fldChar", f"{W}instrText"}
DRAWINGS = {f"{W}pict", f"{W}drawing", f"{W}object"}
# In half points. Less is a typesetter's nudge, and makes no footnote mark.
SMALLEST_LIFT = 4
NO_FILL = (None, "auto", "FFFFFF", "ffffff")


class Rewriter:
    def __init__(self, styles: Styles, numbering: Numbering, is_on_white: bool) -> None:
        """`is_on_white` says that no page colour or shape can lie behind the text."""
        self.styles, self.numbering, self.is_on_white = styles, numbering, is_on_white

    def rewrite(self, root: Element) -> None:
        simplify(root)
        in_tables = {each for table in root.iter(f"{W}tbl") for each in table.iter(f"{W}p")}
        opening = None
        for paragraph in root.iter(f"{W}p"):
            had_text = bool(text_of(paragraph).strip())
            is_on_white = self.is_on_white and paragraph not in in_tables
            for run in _own_runs(paragraph):
                self._rewrite_run(run, paragraph, is_on_white)
            has_text = bool(text_of(paragraph).strip())
            mark = self.styles.run_properties(find(paragraph, "pPr"), paragraph)
            # With its end deleted, a paragraph is only the opening of the next one.
            if "del" in mark:
                opening = paragraph if opening is None else opening
                continue
            # A struck clause keeps its number from the others; a hidden one has none.
            if has_text or not ("moveFrom" in mark or _has(mark, "vanish")):
                label = self.numbering.count(paragraph)
                if label and (has_text or not had_text):
                    (paragraph if opening is None else opening).insert(0, text_run(f"{label} "))
            opening = None

    def _rewrite_run(self, run: Element, paragraph: Element, is_on_white: bool) -> None:
        settings = self.styles.run_properties(run, paragraph)
        is_white = is_on_white and self._is_white_on_nothing(settings, paragraph)
        if _has(settings, "vanish"):
            run[:] = [each for each in run if each.tag in FIELD_PARTS]
        elif _has(settings, "strike") or _has(settings, "dstrike") or is_white:
            run[:] = [each for each in run if each.tag in FIELD_PARTS | DRAWINGS]
        elif _setting(settings, "vertAlign") in ("superscript", "subscript"):
            set_property(run, settings["vertAlign"])
        elif _is_lifted(settings):
            set_property(run, element("vertAlign", val="superscript"))

    def _is_white_on_nothing(self, settings: dict[str, Element], paragraph: Element) -> bool:
        if (_setting(settings, "color") or "").upper() != "FFFFFF" or "highlight" in settings:
            return False
        sources = (paragraph, *self.styles.of_paragraph(paragraph))
        shadings = [settings.get("shd"), *(find(each, "pPr/shd") for each in sources)]
        return all(
            each.get(f"{W}fill") in NO_FILL and each.get(f"{W}val") in ("clear", "nil")
            for each in shadings
            if each is not None
        )


def _own_runs(parent: Element) -> Iterator[Element]:
    """Not those in a text box, which has paragraphs of its own."""
    for child in parent:
        if child.tag == f"{W}r":
            yield child
        else:
            yield from _own_runs(child)


def _setting(settings: dict[str, Element], name: str) -> str | None:
    return settings[name].get(f"{W}val", "") if name in settings else None


def _has(settings: dict[str, Element], name: str) -> bool:
    return is_on(_setting(settings, name))


def _is_lifted(settings: dict[str, Element]) -> bool:
    position = _setting(settings, "position") or ""
    return position.isdecimal() and int(position[:4]) >= SMALLEST_LIFT
