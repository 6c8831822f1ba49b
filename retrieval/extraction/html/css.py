"""Works out which CSS declarations apply to each element, from the page's own style sheets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

Style = dict[str, str]
# Which declaration wins: !important, then inline, then the selector's ids, classes and tags.
Rank = tuple[int, ...]

PROPERTIES = re.compile(
    r"display|visibility|opacity|font-size|position|left|top|vertical-align|transform"
    r"|color|(?:-webkit-)?background(?:-color|-image|-clip)?"
    r"|transition|animation(?:-name)?|text-decoration(?:-line)?|list-style(?:-type)?"
)
ALWAYS = ("all", "screen")
SELECTOR_PARTS = (r"#[\w-]", r"[.:][\w-]|\[", r"(?:^|[\s>+~])[a-zA-Z]")
LAST_NAMES = re.compile(r"([.#](?:[\w-]|\\.)+)(?=[^\s>+~]*$)")


class Styles:
    def __init__(self, page: LexborHTMLParser) -> None:
        self.is_complete = not page.css_first("link[rel*=stylesheet i]")
        self.nodes: dict[int, LexborNode] = {}
        self.declared: dict[int, list[tuple[Rank, str, str]]] = defaultdict(list)
        # Classes and ids that a rule shows only after a click, or at another screen size.
        self.shown_at_times: set[str] = set()
        for sheet in page.css("style:not([media=print i], noscript style)"):
            media = (sheet.attrs.get("media") or "all").strip().lower()
            for selector, content, is_conditional in _rules(sheet.text(), media not in ALWAYS):
                self._add_rule(page, selector, _declarations(content), is_conditional)
        for node in page.css("[style]"):
            self._add(node, (1,), _declarations(node.attrs.get("style") or ""))
        for node in page.css("[hidden]"):
            self._add(node, (0,), [(False, "display", "none")])

    def __iter__(self) -> Iterator[tuple[LexborNode, Style]]:
        return ((node, self.of(node)) for node in self.nodes.values())

    def of(self, node: LexborNode) -> Style:
        in_order = sorted(self.declared.get(node.mem_id, []), key=lambda each: each[0])
        return {name: value for _, name, value in in_order}

    def may_be_shown(self, node: LexborNode) -> bool:
        classes = (f".{name}" for name in (node.attrs.get("class") or "").split())
        return not self.shown_at_times.isdisjoint((f"#{node.id}", *classes))

    def _add_rule(
        self,
        page: LexborHTMLParser,
        selector: str,
        declarations: list[tuple[bool, str, str]],
        is_conditional: bool,
    ) -> None:
        if not declarations:
            return
        matches = [] if is_conditional else _matches(page, selector)
        specificity = (len(re.findall(part, selector)) for part in SELECTOR_PARTS)
        rank = (0, *specificity)
        for node in matches:
            self._add(node, rank, declarations)
        names = LAST_NAMES.findall(selector)
        depends_on_state = is_conditional or names != [selector]
        if depends_on_state and any(_shows(name, value) for _, name, value in declarations):
            self.shown_at_times.update(
                name.replace("\\", "") for name in names
            )  # as in ".md\:block"

    def _add(self, node: LexborNode, rank: Rank, declarations: list[tuple[bool, str, str]]) -> None:
        self.nodes[node.mem_id] = node
        self.declared[node.mem_id] += [
            ((is_important, *rank), name, value) for is_important, name, value in declarations
        ]


def _rules(sheet: Any, is_conditional: bool = False) -> Iterator[tuple[str, Any, bool]]:
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            # The commas inside ":is(a, b)" lie in a nested token, and split nothing.
            parts = ("\0" if token == "," else token.serialize() for token in rule.prelude)
            for selector in "".join(parts).split("\0"):
                yield selector.strip(), rule.content, is_conditional
        elif rule.type == "at-rule" and rule.content:
            condition = tinycss2.serialize(rule.prelude).strip().lower()
            always = rule.lower_at_keyword == "layer" or condition in ALWAYS
            yield from _rules(rule.content, is_conditional or not always)


def _declarations(content: Any) -> list[tuple[bool, str, str]]:
    """Each as its importance, name and value. A longhand goes by its shorthand's name."""
    return [
        (
            each.important,
            re.sub(r"-(?:line|type|name)$", "", each.lower_name),
            tinycss2.serialize(each.value).strip().lower(),
        )
        for each in tinycss2.parse_blocks_contents(content, skip_comments=True)
        if each.type == "declaration" and PROPERTIES.fullmatch(each.lower_name)
    ]


def _matches(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        return page.css(selector)
    except SelectolaxError:
        # Browsers too skip a selector that they cannot read.
        return []


def _shows(name: str, value: str) -> bool:
    return name in ("display", "visibility", "opacity") and value not in ("none", "hidden", "0")
