"""The Markdown of replies, in which a mark counts only where it was plainly meant as one.

People type sums, codes and passwords, which standard Markdown would alter: `2*3*4`, `*222*1#`,
`k\\#7_p`, `+ R$ 20`. The inbox, the chat and every channel read replies with this one parser.
"""

from collections.abc import Callable
from typing import Any

import regex
from linkify_it import LinkifyIt
from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

BlockRule = Callable[[StateBlock, int, int, bool], bool]
InlineRule = Callable[[StateInline, bool], bool]

# These are not Markdown here. A reference would hide a line like "[1]: Returns".
LEFT_AS_TYPED = ["code", "entity", "escape", "hr", "lheading", "reference"]
LINK_SCHEMES = ("http://", "https://", "mailto:", "tel:")
# With every ending, "nota.zip" and a missing space after a full stop would be links.
BARE_DOMAIN_ENDINGS = "com net org gov edu io co app dev shop store br pt uk example".split()  # noqa: SIM905

# How a line must begin to be one of these, and not "+ R$ 20", "> 5 kg" or "# 1234".
LIST_ITEM = regex.compile(r"\d|[-*](?!\h+\p{Lu}{0,2}\p{Sc})")
FENCE = regex.compile(r"```[a-z]*\h*\n(?s:.*?)^\h*```", regex.MULTILINE)
QUOTE = regex.compile(r">(?:\h*$|\h+(?!\p{Lu}{0,2}\p{Sc}|[\d=]))", regex.MULTILINE)
HEADING = regex.compile(r"(?:##+\h|#\h+[^\d\p{Ll}])(?!.*#$)", regex.MULTILINE)

# A single mark must stand at the edge of a word, give or take brackets and punctuation.
WORD_START = regex.compile(r"""(?<=(?:^|[\s—–])[(\[{"'“‘*_~]{0,6})""")
WORD_END = regex.compile(r"""[)\]}"'”’.,;:!?…*_~]{0,9}(?:$|[\s—–\p{So}])""")
# A doubled one may touch any sign, as in "**R$ 10**/mês", but no letter or digit.
BOLD_START = regex.compile(r"(?<![\p{L}\d\\\u2060])(?![*~]+\.[\d*]{3}|\*{3}(?:[.-]|\d{4}))")
BOLD_END = regex.compile(r"(?<![-@][*~]+)(?![\p{L}\d#])")
SINGLE_AROUND_CODE = regex.compile(r"([*_])(?:[^\p{L}\n]{1,100}?|[^\s\d]{0,30}\d\S{0,30}?)\1(?!\1)")

WORD_JOINER = "\u2060"


def parser() -> MarkdownIt:
    markdown = MarkdownIt("js-default", {"html": False, "breaks": True, "linkify": True})
    markdown.disable(LEFT_AS_TYPED)
    markdown.linkify = link_finder()
    vars(markdown).update(
        validateLink=lambda url: url.lower().startswith(LINK_SCHEMES),
        normalizeLinkText=lambda text: text,
    )
    interrupts = ["paragraph", "blockquote"]
    for name, rule, start, alt in [
        ("list", rules_block.list_block, LIST_ITEM, interrupts),
        ("blockquote", rules_block.blockquote, QUOTE, [*interrupts, "list"]),
        ("heading", rules_block.heading, HEADING, interrupts),
        ("fence", rules_block.fence, FENCE, [*interrupts, "list"]),
    ]:
        markdown.block.ruler.at(name, _only_if_line_starts(start, rule), {"alt": alt})
    markdown.block.ruler.at("table", _table_that_fits_its_header, {"alt": ["paragraph"]})
    markdown.inline.ruler.at("emphasis", _only_at_word_edges(rules_inline.emphasis.tokenize))
    markdown.inline.ruler.at(
        "strikethrough", _only_at_word_edges(rules_inline.strikethrough.tokenize)
    )
    markdown.inline.ruler.at("backticks", _code_at_word_start)
    return markdown


def link_finder() -> Any:
    finder = LinkifyIt({"ftp:": None, "//": None}, {"fuzzy_email": False})
    return finder.tlds(BARE_DOMAIN_ENDINGS)


def as_plain_text(text: str) -> str:
    """For a customer's words that go into a reply. Invisible joiners disarm any marks in them."""
    tokens = parser().parseInline(text)[0].children or []
    if all(token.type == "text" for token in tokens):
        return text
    return regex.sub(r"(?=[*_~`(<.:])", WORD_JOINER, text)


def _only_if_line_starts(start: "regex.Pattern[str]", rule: BlockRule) -> BlockRule:
    def read(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        position = state.bMarks[line] + state.tShift[line]
        return bool(start.match(state.src, position)) and rule(state, line, end_line, silent)

    return read


def _table_that_fits_its_header(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Markdown would drop the cells of a row that has too many."""
    if not rules_block.table(state, line, end_line, True):
        return False
    header, *rows = state.src[state.bMarks[line] :].partition("\n\n")[0].splitlines()
    fits = all(_cells_in(row) <= _cells_in(header) for row in rows)
    return fits and rules_block.table(state, line, end_line, silent)


def _cells_in(row: str) -> int:
    return row.strip().removeprefix("|").removesuffix("|").count("|") + 1


def _only_at_word_edges(rule: InlineRule) -> InlineRule:
    def read(state: StateInline, silent: bool) -> bool:
        start, earlier = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        opens, closes = _may_open_and_close(state.src, start, state.pos)
        for delimiter in state.delimiters[earlier:]:
            delimiter.open &= opens
            delimiter.close &= closes
        return True

    return read


def _may_open_and_close(text: str, start: int, end: int) -> tuple[bool, bool]:
    if end - start == 1:
        opens = WORD_START.match(text, start) and not SINGLE_AROUND_CODE.match(text, start)
        return bool(opens), bool(WORD_END.match(text, end))
    if text[start] == "_":  # as in __init__
        return False, False
    return bool(BOLD_START.match(text, start)), bool(BOLD_END.match(text, end))


def _code_at_word_start(state: StateInline, silent: bool) -> bool:
    """Not the accent that people type for an apostrophe, as in d`água."""
    is_candidate = state.src[state.pos] == "`" and WORD_START.match(state.src, state.pos)
    return bool(is_candidate) and rules_inline.backtick(state, silent)
