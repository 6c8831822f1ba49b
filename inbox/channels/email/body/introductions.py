"""Recognises the lines with which mail programs introduce an earlier message."""

import re
from typing import NamedTuple

from inbox.channels.email.body.lines import Line

# Longer lines are prose, and the limit bounds what the patterns cost.
LONGEST = 300
ADDRESS = re.compile(r"\w@[\w-]+\.\w")
TIME = re.compile(r"\d[:h]\d\d")
YEAR = re.compile(r"\b(?:19|20)\d\d\b|\d[/.-]\d\d?[/.-]\d\d")
OPENING = re.compile(r"(?:on|em|no dia|[aà]s?|at|in a message dated|am|le|el|il)\s|\d", re.I)
VERB = re.compile(r"\b(?:wrote|writes|escreveu|escribió|schrieb|a écrit|ha scritto)\b", re.I)
# Yahoo runs the earlier message on from the colon.
RUN_ON = re.compile(r"(?:On|Em) .{10,200}?> (?:wrote|escreveu):")
ORIGINAL = re.compile(r"-{2,} ?(?:original message|mensagem original|mensaje original) ?-+", re.I)
FORWARD = re.compile(
    r"(?:-+ ?)?(?:(?:begin )?forwarded message(?: from .*)?"
    r"|(?:in[ií]cio da )?mensagem (?:(?:re)?encaminhada|reenviada)(?: de .*)?)(?: ?-+|:)",
    re.I,
)
FIELD = re.compile(
    r"(?:(?P<sender>de|from)|(?P<sent>sent|enviad[oa](?: em)?|enviadas)|(?P<date>date|data)"
    r"|(?P<subject>subject|assunto)|(?P<other>to|para|cc|reply-to|responder a)) ?:",
    re.I,
)


class Attribution(NamedTuple):
    """As in "On Monday, Ana wrote:"."""

    end: int
    # With a time and an address, it is not how a person would report somebody's words.
    is_certain: bool


def attribution_at(lines: list[Line], start: int) -> Attribution | None:
    if run_on := RUN_ON.match(lines[start].words):
        return Attribution(start + 1, _is_stamped(run_on[0]))
    text = ""
    for end, line in enumerate(lines[start : start + 3], start + 1):
        if not line.words or line.is_quote != lines[start].is_quote:
            break
        if text and _starts_anew(line.words):
            break
        text = f"{text} {line.words}".strip()
        if len(text) > LONGEST or not (line.words.endswith(":") or _opens_attribution(text)):
            break
        if text.endswith(":"):
            has_verb = bool(VERB.search(text))
            is_short = len(text.split()) <= 6 and text.endswith(("wrote:", "escreveu:"))
            is_dated = _opens_attribution(text) and (TIME.search(text) or ADDRESS.search(text))
            if _is_stamped(text) or is_short or (has_verb and is_dated):
                return Attribution(end, has_verb and _is_stamped(text))
            break
    return None


def header_fields_at(lines: list[Line], start: int) -> set[str]:
    """The kinds of field in a block of "From:", "Sent:" and so on, if one starts here."""
    first = FIELD.match(lines[start].words)
    if not first or not first["sender"]:
        return set()
    fields: set[str] = set()
    for line in lines[start : start + 12]:
        found = FIELD.match(line.words)
        if found and found.lastgroup:
            # A block has one sender, so the first was something that the writer typed.
            if found.lastgroup == "sender" and "sender" in fields:
                break
            fields.add(found.lastgroup)
        elif line.words and fields == {"sender"} and "@" not in line.words and ">" not in line.raw:
            break
    is_dated = not fields.isdisjoint(("sent", "date"))
    is_mail = "subject" in fields or ADDRESS.search(lines[start].words[:LONGEST])
    return fields if is_dated and is_mail else set()


def announces_forward(line: Line) -> bool:
    return len(line.words) <= LONGEST and bool(FORWARD.fullmatch(line.words))


def announces_original(line: Line) -> bool:
    return line.opens_history or bool(ORIGINAL.fullmatch(line.words))


def _opens_attribution(text: str) -> bool:
    text = text[:LONGEST]
    if OPENING.match(text):
        return bool(YEAR.search(text))
    # Portugal's Gmail starts with the name.
    return "<" in text and "> escreveu" in text


def _starts_anew(text: str) -> bool:
    """The second half of a wrapped attribution may start with its date or its time."""
    return _opens_attribution(text) and (not text[0].isdigit() or _is_stamped(text[:LONGEST]))


def _is_stamped(text: str) -> bool:
    return bool(ADDRESS.search(text) and TIME.search(text) and YEAR.search(text))
