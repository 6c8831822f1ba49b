"""Counts Word's automatic numbers, which the file holds only as rules."""

import re
from collections import defaultdict
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from retrieval.extraction.docx.markup import W, element, find, integer, is_on, set_property, value
from retrieval.extraction.docx.number_formats import formatted
from retrieval.extraction.docx.styles import Styles

PLACEHOLDER = re.compile(r"%([1-9])")
# mammoth nests lists no deeper than this.
DEEPEST_LEVEL = 4
NO_LIST, BULLETED, NUMBERED = "0", "1", "2"


@dataclass
class _List:
    # Lists that share a definition share its counters, so one continues another.
    definition: str
    levels: dict[int, Element]
    starts: dict[int, int]
    # The levels that begin again where this list first uses them.
    restarts: set[int]


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self.styles = styles
        self.definitions = {
            each.get(f"{W}abstractNumId"): each for each in root.findall(f"{W}abstractNum")
        }
        self.instances = {each.get(f"{W}numId"): each for each in root.findall(f"{W}num")}
        self.lists = {name: self._list(each) for name, each in self.instances.items()}
        self.counters: dict[str, dict[int, int]] = defaultdict(dict)
        self.has_unknown_format = False

    def count(self, paragraph: Element) -> str:
        """The paragraph's number, if any. The paragraph moves to one of `plain_lists`."""
        found = self.lists.get(self.styles.paragraph_value(paragraph, "numPr/numId"))
        depth = self._depth(paragraph, found) if found else 0
        if found is None or depth not in found.levels:
            _move(paragraph, NO_LIST, 0)
            return ""
        self._advance(found, depth)
        is_bullet = _format(found.levels[depth]) == "bullet"
        _move(paragraph, BULLETED if is_bullet else NUMBERED, depth)
        return "" if is_bullet else self._label(found, depth, paragraph)

    def _list(self, instance: Element) -> _List:
        name = value(instance, "abstractNumId") or ""
        # A list style keeps its definition in another list.
        if link := value(self.definitions.get(name), "numStyleLink"):
            owner = self.instances.get(value(self.styles.by_id.get(link), "pPr/numPr/numId"))
            name = value(owner, "abstractNumId") or name
        definition = self.definitions.get(name, element("abstractNum"))
        levels = {_index(each): each for each in definition.findall(f"{W}lvl")}
        restarts = {}
        for override in instance.findall(f"{W}lvlOverride"):
            if (level := find(override, "lvl")) is not None:
                levels[_index(override)] = level
            if (start := integer(override, "startOverride")) is not None:
                restarts[_index(override)] = start
        starts = {depth: integer(level, "start") or 0 for depth, level in levels.items()}
        return _List(name, levels, starts | restarts, set(restarts))

    def _depth(self, paragraph: Element, found: _List) -> int:
        for source in (paragraph, *self.styles.of_paragraph(paragraph)):
            if (depth := integer(source, "pPr/numPr/ilvl")) is not None:
                return depth
            for depth, level in found.levels.items():
                if value(level, "pStyle") == source.get(f"{W}styleId", ""):
                    return depth
        return 0

    def _advance(self, found: _List, depth: int) -> None:
        counters = self.counters[found.definition]
        for level in range(depth + 1):
            if level in found.restarts:
                found.restarts.remove(level)
                counters.pop(level, None)
            if level not in counters:
                counters[level] = found.starts.get(level, 1)
            elif level == depth:
                counters[level] += 1
        for deeper in [level for level in counters if level > depth]:
            # It restarts after this many of the outer levels; by default, after any of them.
            outer = integer(found.levels.get(deeper), "lvlRestart")
            if outer is None or depth < outer:
                del counters[deeper]

    def _label(self, found: _List, depth: int, paragraph: Element) -> str:
        own = found.levels[depth]
        mark = self.styles.run_properties(find(paragraph, "pPr"), paragraph)
        language = value(own, "rPr/lang") or mark.get("lang", own).get(f"{W}val") or "en"

        def number(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            count = self.counters[found.definition].get(level, found.starts.get(level, 1))
            name = _format(found.levels.get(level, own))
            if is_on(value(own, "isLgl")) and name != "decimalZero":
                name = "decimal"
            text = formatted(count, name, language)
            self.has_unknown_format |= text is None
            return str(count) if text is None else text

        return PLACEHOLDER.sub(number, (value(own, "lvlText") or "")[:200]).strip()


def plain_lists() -> list[Element]:
    """All that mammoth needs to know of lists: how they nest, and which have bullets."""
    definitions = []
    for name, kind in ((BULLETED, "bullet"), (NUMBERED, "decimal")):
        levels = (
            element("lvl", element("numFmt", val=kind), ilvl=str(depth))
            for depth in range(DEEPEST_LEVEL + 1)
        )
        definitions.append(element("abstractNum", *levels, abstractNumId=name))
        definitions.append(element("num", element("abstractNumId", val=name), numId=name))
    return definitions


def _move(paragraph: Element, name: str, depth: int) -> None:
    level = element("ilvl", val=str(min(depth, DEEPEST_LEVEL)))
    set_property(paragraph, element("numPr", level, element("numId", val=name)))


def _index(level: Element) -> int:
    index = level.get(f"{W}ilvl", "")
    return int(index) if len(index) == 1 and index.isdecimal() else 0


def _format(level: Element) -> str:
    # A custom format lies one element further in, ahead of a plainer one for older programs.
    found = level.find(f".//{W}numFmt")
    return "decimal" if found is None else found.get(f"{W}format") or found.get(f"{W}val", "")
