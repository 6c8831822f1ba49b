"""Splits a mail into what is new and what is folded away."""

import re
from dataclasses import dataclass

from inbox.channels.email.body.html_text import html_lines
from inbox.channels.email.body.lines import Line, joined, plain_lines
from inbox.channels.email.body.quotes import fold_quotes
from inbox.channels.email.body.signatures import fold_signatures
from inbox.channels.email.body.wrapping import unwrap

LONGEST_STUB = 500
POINTS_TO_HTML = re.compile(
    r"(?=.*\b(?:message|mensagem|e-?mail|vers[iã]|view|visualiz))"
    r".*\b(?:html|browser|navegador|plain[ -]text|texto (?:simples|puro)|mime)\b",
    re.I | re.S,
)
HTML_SOURCE = re.compile(r"\s*+<(?:!doctype|html|head|body|div|p|table)[\s>]", re.I)


@dataclass(frozen=True)
class Body:
    text: str
    quoted: str


def read_body(*, plain: str | None, html: str | None, subject: str, sender_name: str) -> Body:
    plain = plain or ""
    if html and (len(plain.strip()) <= LONGEST_STUB or HTML_SOURCE.match(plain)):
        lines = html_lines(html)
        if _stands_in_for(plain, joined(lines)):
            return _split(_with_stub(lines, plain), subject, sender_name)
    body = _split(plain_lines(plain), subject, sender_name)
    return Body(unwrap(body.text), body.quoted)


def _split(lines: list[Line], subject: str, sender_name: str) -> Body:
    forward_start = fold_quotes(lines, subject)
    fold_signatures(lines[:forward_start], sender_name)
    return Body(text=joined(lines), quoted=joined(lines, folded=True))


def _stands_in_for(plain: str, html_text: str) -> bool:
    short, full = _words(plain), _words(html_text)
    if not short or HTML_SOURCE.match(plain):
        return bool(html_text)
    if POINTS_TO_HTML.match(plain):
        return bool(full - short)
    return len(full - short) > 2 * len(short)


def _with_stub(lines: list[Line], plain: str) -> list[Line]:
    if HTML_SOURCE.match(plain) or _words(plain) <= _words(joined(lines)):
        return lines
    stub = plain_lines(plain)
    if POINTS_TO_HTML.match(plain):
        return [*(Line(line.raw, is_folded=True) for line in stub), Line(""), *lines]
    return [*stub, Line(""), *lines]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def text_of(html: str) -> str:
    """All of it, with nothing folded."""
    return joined(html_lines(html))
