"""What a generative model wrote, made fit for a customer or refused."""

import html
import re
from collections.abc import Iterable

from inbox.models.message import MAX_TEXT_LENGTH
from tenants.text import storable

_THOUGHT = r"(?:think|thinking|thought|reasoning)"
_OPENS = rf"(?:<{_THOUGHT}>|\[THINK\])"
_CLOSES = rf"(?:</{_THOUGHT}>|\[/THINK\])"
# Some templates open the tag in the prompt, and a cut-off reply never closes it.
_REASONING = re.compile(rf"{_OPENS}.*?(?:{_CLOSES}|\Z)|\A(?:(?!{_OPENS}).)*?{_CLOSES}", re.I | re.S)
_TOOL_MARKUP = re.compile(
    r"</?(?:tool[_▁ ]?(?:calls?|code|use|response)|function(?:_calls?)?|invoke)\b|<[|｜]"
    r"|\[/?TOOL_(?:CALLS?|REQUEST)|```tool|search_knowledge|handoff_to_human|default_api"
    r"|\breply\s*[({]\s*[\"']?(?:text|sources)\b|[\"']name[\"']\s*:\s*[\"']reply[\"']"
    r"|\{\s*\"(?:text|sources|reason|query|tool_calls|arguments)\"\s*:"
    r"|---(?:CONTEXT (?:START|END)|DOCUMENT)---",
    re.I,
)
_ADDRESS = (
    r"(?:\b[a-z][a-z0-9+.-]{1,20}://|\bmailto:|\bwww\.)[^\s<>\"`\]]+"
    # Chat apps turn bare domains into links too.
    r"|(?<![\w@./-])(?:[a-z0-9-]{1,63}\.){1,8}"
    r"(?:(?:com|net|org|br|io|co|me|ly|app|dev|info|xyz|shop|site|online|link|ru|cn|example|test)\b"
    r"(?:[/?][^\s<>\"`\]]*)?|[a-z]{2,24}/[^\s<>\"`\]]+)"
)
_ADDRESSES = re.compile(_ADDRESS, re.I)
_MARKDOWN_LINK = re.compile(
    r"!?\[([^\[\]]{0,500})\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))*)>?[^()]{0,200}\)"
)
_LINK_TARGET = re.compile(r"\]\(\s*<?([^\s)>]+)|^\s*\[[^\]\n]+\]:\s*<?(//[^\s>]+)", re.M)
_TRAILING = ".,;:!?)*_'’”"


class UnfitOutput(Exception):
    pass


def for_customer(text: str, trusted: Iterable[str]) -> str:
    """Without reasoning, and without links that are in none of the trusted texts."""
    text = without_reasoning(text)
    if len(text) > MAX_TEXT_LENGTH:
        raise UnfitOutput("the reply was too long")
    if _TOOL_MARKUP.search(text):
        raise UnfitOutput("the reply held raw tool markup")
    known = {_comparable(link) for each in trusted for link in _ADDRESSES.findall(each)}
    known |= {link.partition("/")[0] for link in known}

    def label_unless_known(link: re.Match[str]) -> str:
        return link[0] if _comparable(link[2]) in known else link[1]

    def nothing_unless_known(link: re.Match[str]) -> str:
        address = link[0].rstrip(_TRAILING)
        return link[0] if _comparable(address) in known else link[0][len(address) :]

    text = _ADDRESSES.sub(nothing_unless_known, _MARKDOWN_LINK.sub(label_unless_known, text))
    # Whatever a Markdown renderer could still make a link of was written to slip through.
    targets = ["".join(groups) for groups in _LINK_TARGET.findall(text)]
    targets += _ADDRESSES.findall(html.unescape(text))
    if any(_comparable(target) not in known for target in targets):
        raise UnfitOutput("the reply held a link from outside the documents")
    return text.strip()


def without_reasoning(text: str) -> str:
    return _REASONING.sub("", storable(text)).strip()


def _comparable(link: str) -> str:
    bare = re.sub(r"^(?:https?://)?(?:www\.)?", "", link.rstrip(_TRAILING + "/"), flags=re.I)
    host, slash, path = bare.partition("/")
    return host.lower() + slash + path
