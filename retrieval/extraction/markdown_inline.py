"""A line of Markdown without its formatting, and with everything that was typed as text."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from retrieval.extraction.cleaning import with_address

# Shallow nesting and short inputs keep the parser linear on runs of brackets.
PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 4}).disable("text_join")
MAX_PARSED_CHARACTERS = 10_000
MARKUP = re.compile(r"[*_`<&\\]|\]\(")
LINK_END = re.compile(r"\]\([^\[\]]{0,2000}\)")
MAX_STRAY_BRACKET_SHARE = 0.15
FORMATTING_TAG = re.compile(
    r"</?(a|b|i|u|p|em|strong|span|div|sub|sup|kbd|small|center|details|summary)"
    r"(?:\s+[\w-]+=[^<>]{0,500})?>"
)
LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
IMAGE_TAG = re.compile(r"<img\s+[\w-]+=[^<>]{0,500}>")
LINK_TAG = re.compile(r"""<a href=["']([^"'<>]+)["'][^<>]{0,500}>([^<>]*)</a>""")
# Where a raised or lowered number begins, and where it ends before another.
SCRIPT_START = re.compile(
    r"(<sup(?:\s[^<>]{0,500})?>)(?= ?(?:<a [^<>]{0,500}>|[*_]{1,2})?\d)|(?<=\d)(<sub>)(?=\d)"
)
SCRIPT_END = re.compile(r"(?<=\d)</su[pb]>(?=\d)")


def inline_text(source: str) -> str:
    # Without a mark, "R$ 99<sup>1</sup>" would read as 991.
    if "</su" in source:
        source = SCRIPT_START.sub(lambda tag: tag[0] + ("^" if tag[1] else r"\_"), source)
        source = SCRIPT_END.sub(r"\g<0> ", source)
    if len(source) > MAX_PARSED_CHARACTERS or not MARKUP.search(source):
        return source
    # The parser searches ahead from every bracket, and prose has few that open no link.
    if source.count("[") - len(LINK_END.findall(source)) > MAX_STRAY_BRACKET_SHARE * len(source):
        return source
    return _render(PARSER.parseInline(source)[0].children or [], source)


def _render(tokens: Sequence[Token], source: str) -> str:
    # Each open link or emphasis collects its own text until it closes.
    stack: list[tuple[Token | None, list[str]]] = [(None, [])]
    for token in tokens:
        if token.nesting == 1:
            stack.append((token, []))
        elif token.nesting == -1 and len(stack) > 1:
            opening, parts = stack.pop()
            before = "".join(stack[-1][1][-2:])[-1:]
            stack[-1][1].append(_enclosed(opening or token, "".join(parts), before))
        else:
            stack[-1][1].append(_leaf(token, source))
    return "".join(part for _, parts in stack for part in parts)


def _enclosed(opening: Token, text: str, before: str) -> str:
    if opening.type == "link_open":
        address = PARSER.normalizeLinkText(str(opening.attrs["href"]))
        if address.startswith("#") and before.isdigit() and text[:1].isdigit():
            return f"^{text}"
        if address.startswith("#") or not text or text == address:
            return text
        return with_address(text, address) if ":" in address else f"{text} ({address})"
    # "2*3*4", "*123*1#" and "__init__" are not emphasis to the person who typed them.
    is_literal = (
        before.isalnum()
        or (opening.markup == "*" and not any(map(str.isalpha, text)))
        or (opening.markup == "__" and text.isascii() and text.isidentifier() and text.islower())
    )
    return f"{opening.markup}{text}{opening.markup}" if is_literal else text


def _leaf(token: Token, source: str) -> str:
    match token.type:
        case "softbreak" | "hardbreak":
            return "\n"
        case "image":
            return "" if "://" in token.content else token.content
        case "text_special" if token.markup == "\\\\":
            return token.markup
        case "text" if "<" in token.content:
            return _without_tags(token.content, source)
    return token.content


def _without_tags(text: str, source: str) -> str:
    """Only tags that are plainly HTML go: "<order id>" and a lone "<b>" are text."""
    text = LINK_TAG.sub(lambda link: with_address(link[2], link[1]), text)
    text = LINE_BREAK_TAG.sub("\n", IMAGE_TAG.sub("", text))
    return FORMATTING_TAG.sub(lambda tag: "" if f"</{tag[1]}>" in source else tag[0], text)
