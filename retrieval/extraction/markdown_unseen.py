"""Removes from Markdown what it strikes through or hides."""

import re

# Each of these gives up at its next opening, which keeps the search linear.
CODE = r"^ *(?P<fence>```|~~~)[^`\n]*\n.*?(?:^ *(?P=fence)|\Z)|`[^`\n]+`|\\[~<`]"
STRUCK = r"(?<!~)~~(?![\s~])(?:(?!~~|\n *\n).)++(?<!\s)~~(?!~)"
STRUCK_TAG = (
    r"<(?P<struck>s|del|strike)(?:\s[^<>]*)?>(?:(?!</?(?:s|del|strike)[\s>]).)*+</(?P=struck)>"
)
HIDING = r"line-through|display: *none|visibility: *hidden|\shidden(?=[\s>]|=\"\")"
STYLED_TAG = (
    rf"<(?P<styled>span|font|a|b|i|em|strong|small|p|div)(?=[^<>]*?(?:{HIDING}))\s[^<>]*>"
    r"(?:(?!</?(?P=styled)\b).)*+</(?P=styled)>"
)
COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)
UNSEEN = re.compile(
    rf"(?P<code>{CODE})|(?:{STRUCK}|{STRUCK_TAG}|{STYLED_TAG}|{COMMENT.pattern})(?P<gap> ?)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
# Keeps an emptied item in its list: a bare "-" would underline the line above as a heading.
PLACEHOLDER = "\u200b"
ITEM_START = re.compile(r"\n *(?:[-*+]|\d+[.)]) +\Z")


def without_unseen(text: str) -> str:
    return UNSEEN.sub(_kept, text)


def _kept(match: re.Match[str]) -> str:
    if match["code"]:
        return match["code"]
    if ITEM_START.search(match.string, max(match.start() - 30, 0), match.start()):
        return PLACEHOLDER
    is_spaced = match.string[match.start() - 1 : match.start()] in ("", " ", "\n")
    return "" if is_spaced else match["gap"]
