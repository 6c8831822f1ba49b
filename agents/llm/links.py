"""Finding links in a reply, including the bare domains that chat apps make links of."""

import html
import re
from collections.abc import Iterable

REMOVED = "[...]"

# Not every ending: "nota.pdf", "Node.js" and a missing space after a full stop are no links.
_ENDINGS = (
    "com net org gov edu biz info io co me ly gl gd to cc tv ai app dev xyz top vip club shop "
    "site online link click live page tech pro br pt uk us ca fr es eu ar mx ru cn tk ml ga cf gq "
    "store example test"
).replace(" ", "|")
_PATH = r"(?:[^\s<>\"`\[\]()—–]|\([^\s()]*\))"
_ADDRESSES = re.compile(
    rf"(?<![^\W_])(?:(?:[a-z]{{2,20}}:)?//(?=\w)|mailto:|www\.){_PATH}+"
    # Neither half of an e-mail address is a link.
    rf"|(?<![^\W_]|[@-])(?<![^\W_]\.)(?:[^\W_][\w-]{{0,62}}\.){{1,8}}(?:{_ENDINGS})"
    rf"(?![^\W_]|[\w.+-]{{0,64}}@|\.[^\W_])(?::\d+)?(?:[/?#]{_PATH}*)?"
    rf"|(?<![\w.])\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?::\d+)?/{_PATH}*",
    re.I,
)
_MARKDOWN_LINK = re.compile(
    r"!?\[([^\[\]]{0,500})\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))*+)>?[^()]{0,200}\)"
)
_MARKDOWN_TARGET = re.compile(r"\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))+)")
_ENTITY = re.compile(r"&#?\w{1,30};")
_TRAILING = ".,;:!?*_'’”"


class KnownLinks:
    def __init__(self, trusted: Iterable[str]) -> None:
        links = {_comparable(link) for text in trusted for link in _ADDRESSES.findall(text)}
        self._known = links | {link.partition("/")[0] for link in links}

    def __contains__(self, link: str) -> bool:
        return _comparable(link) in self._known

    def remove_others(self, text: str) -> str:
        labelled = _MARKDOWN_LINK.sub(lambda link: link[0] if link[2] in self else link[1], text)
        return _ADDRESSES.sub(self._kept_or_marked, labelled)

    def cover(self, text: str) -> bool:
        """Whether all that a Markdown renderer could make a link of is known."""
        rendered = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        links = _MARKDOWN_TARGET.findall(rendered) + _ADDRESSES.findall(rendered)
        return all(link in self for link in links)

    def _kept_or_marked(self, link: re.Match[str]) -> str:
        address = link[0].rstrip(_TRAILING)
        return link[0] if address in self else REMOVED + link[0][len(address) :]


def _comparable(link: str) -> str:
    bare = re.sub(r"^(?:https?://)?(?:www\.)?", "", link.rstrip(_TRAILING + "/"), flags=re.I)
    host, slash, path = bare.partition("/")
    return host.lower() + slash + path
