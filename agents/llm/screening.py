"""What a generative model wrote, made fit for a customer or refused."""

import re
from collections.abc import Sequence

from agents.llm.links import KnownLinks
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.lib.text import storable

_THOUGHT = r"(?:think|thinking|thought|reasoning)"
_OPENS = rf"(?:<{_THOUGHT}>|\[THINK\])"
_CLOSES = rf"(?:</{_THOUGHT}>|\[/THINK\])"
# Some templates open the tag in the prompt, and a cut-off reply never closes it.
_REASONING = re.compile(rf"{_OPENS}.*?(?:{_CLOSES}|\Z)|\A(?:(?!{_OPENS}).)*?{_CLOSES}", re.I | re.S)
_TOOL_MARKUP = re.compile(
    r"</?(?:tool[_▁ ]?(?:calls?|code|use|response)|function(?:_calls?)?|invoke|reply)\b|<[|｜]"
    r"|\A\s*reply\s*[(\n]"
    r"|\[/?TOOL_(?:CALLS?|REQUEST)|```tool|search_knowledge|handoff_to_human|default_api"
    r"|\breply\s*[({]\s*[\"']?(?:text|sources)\b|[\"']name[\"']\s*:\s*[\"']reply[\"']"
    r"|\{\s*\"(?:text|sources|reason|summary|query|tool_calls|arguments)\"\s*:"
    r"|---(?:CONTEXT (?:START|END)|DOCUMENT)---",
    re.I,
)
# A reply that is nothing but a JSON object is a call that the server failed to parse.
_ONLY_JSON = re.compile(r"\A(?:```\w*)?[\s\[]*\{\s*[\"'].*\}[\s\]`]*\Z", re.S)


class UnfitOutput(Exception):
    pass


def for_customer(text: str, trusted: Sequence[str]) -> str:
    """Without reasoning, and without links that are in none of the trusted texts."""
    text = without_reasoning(text)
    if len(text) > MAX_TEXT_LENGTH:
        raise UnfitOutput("the reply was too long")
    # An organization's own API manual may well hold something that looks like a call.
    marks = {mark for mark in _TOOL_MARKUP.findall(text) if not _is_quoted_json(mark, trusted)}
    if marks or _ONLY_JSON.match(text):
        raise UnfitOutput("the reply held raw tool markup")
    known = KnownLinks(trusted)
    text = known.remove_others(text)
    if not known.cover(text):  # what is left was written to slip through
        raise UnfitOutput("the reply held a link from outside the documents")
    return text.strip()


def without_reasoning(text: str) -> str:
    return _REASONING.sub("", storable(text)).strip()


def _is_quoted_json(mark: str, trusted: Sequence[str]) -> bool:
    return mark.startswith("{") and any(mark in text for text in trusted)
