"""Thins out markup that no mail program writes, on which HTML parsers take quadratic time."""

import re
from collections import Counter

MOST_TAGS = 30_000
MOST_DEPTH = 200
# A parser reopens each of these in every later paragraph until it is closed.
FORMATTING = re.compile(r"b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u")
MOST_FORMATTING = 12
MOST_ATTRIBUTES = 200
# The sanitizer rescans a text or an attribute for each character that it escapes.
MOST_ESCAPES = 1000
NEVER_NESTED = re.compile(r"a|area|base|br|col|d[dt]|hr|img|input|li|link|meta|option|p|t[dhr]|wbr")
BREAKS = re.compile(r"blockquote|br|div|h\d|li|p|tr")
# Each branch runs to the end when it is not closed, so nothing is scanned twice.
TOKEN = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))"
    rf"|(?P<text>(?:[&\xa0][^<&\xa0]*+){{1,{MOST_ESCAPES}}}+)"
    r"|<(?P<raw>script|style|title)(?=[\s/>]).*?(?:</(?P=raw)\s*+>|\Z)"
    r"""|<(?P<end>/?)(?P<name>[a-z][^\s/>]*+)(?P<rest>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)>?""",
    re.I | re.S,
)
ATTRIBUTE = re.compile(r"""[^\s/=]++(?:=(?:"[^"]*+"|'[^']*+'|\S*+))?""")


def thinned(html: str) -> str:
    """Keeps every word. This is about time alone: it makes nothing safe."""
    # A lone surrogate cannot be handed to a parser.
    return TOKEN.sub(_Thinner().replace, html.encode(errors="replace").decode())


class _Thinner:
    def __init__(self) -> None:
        self.count = 0
        self.depth: Counter[bool] = Counter()
        # By name, whether each tag that is still open was kept.
        self.open: dict[str, list[bool]] = {}

    def replace(self, token: re.Match[str]) -> str:
        if text := token["text"]:
            return text + "<!---->" if _escapes(text) == MOST_ESCAPES else text
        if not token["name"]:
            return "<!---->"
        name = token["name"].lower()
        if not (self._close(name) if token["end"] else self._open(name)):
            return "<br>" if BREAKS.fullmatch(name) else " " if name in ("td", "th") else "<!---->"
        rest = token["rest"]
        if len(ATTRIBUTE.findall(rest)) > MOST_ATTRIBUTES or _escapes(rest) > MOST_ESCAPES:
            return f"<{token['end']}{name}>"
        return token[0]

    def _open(self, name: str) -> bool:
        self.count += 1
        if NEVER_NESTED.fullmatch(name):
            return self.count <= MOST_TAGS
        is_formatting = bool(FORMATTING.fullmatch(name))
        limit = MOST_FORMATTING if is_formatting else MOST_DEPTH
        is_kept = self.count <= MOST_TAGS and self.depth[is_formatting] < limit
        self.depth[is_formatting] += is_kept
        self.open.setdefault(name, []).append(is_kept)
        return is_kept

    def _close(self, name: str) -> bool:
        if not self.open.get(name):
            return self.count <= MOST_TAGS
        was_kept = self.open[name].pop()
        self.depth[bool(FORMATTING.fullmatch(name))] -= was_kept
        return was_kept


def _escapes(text: str) -> int:
    return text.count("&") + text.count("\xa0")
