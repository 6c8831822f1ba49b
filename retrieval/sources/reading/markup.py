"""Finds the fields of a `Survey` in a page."""

import hashlib
import re
from pathlib import Path
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from retrieval.extraction import ExtractionError
from retrieval.extraction.html.page import markup_of, read_markup
from retrieval.sources.reading.directives import OUR_NAMES
from retrieval.sources.reading.notices import LONGEST_NOTICE, asks_for_password, notice_in
from tenants.lib.text import storable

MAX_LINKS = 5000
LINKS = ":is(a, area)[href]:not([rel~=nofollow i]), link[rel=next][href], frame[src], iframe[src]"
REFRESH = re.compile(r"""\s*\d+\s*[;,]\s*url\s*=\s*['"]?([^'"]+)""", re.IGNORECASE)


def facts_of(path: Path) -> dict[str, Any]:
    try:
        markup = markup_of(path)
    except ExtractionError:
        return {"notice": "unreadable"}
    page = LexborHTMLParser(markup)
    try:
        extraction = read_markup(markup)
        title, text = extraction.title, extraction.text
    except ExtractionError:
        title, text = "".join(node.text() for node in page.css("head title")), ""
    links = (node.attrs.get("href") or node.attrs.get("src") or "" for node in page.css(LINKS))
    robots = page.css(", ".join(f"meta[name={name} i]" for name in OUR_NAMES))
    refresh = REFRESH.match(_attribute(page, "head > meta[http-equiv=refresh i]", "content"))
    has_password = asks_for_password(page)
    return {
        "title": storable(title)[:200],
        "digest": hashlib.sha256(text.encode()).hexdigest(),
        "notice": notice_in(markup, title, text),
        "doubtful_text": text if has_password or len(text) <= LONGEST_NOTICE else "",
        "has_password": has_password,
        "robots": [node.attrs.get("content") or "" for node in robots],
        "links": list(dict.fromkeys(link.partition("#")[0] for link in links))[:MAX_LINKS],
        "base": _attribute(page, "base[href]", "href"),
        "canonical": _attribute(page, "link[rel~=canonical i]", "href"),
        "refresh": refresh[1] if refresh and len(text) <= LONGEST_NOTICE else "",
    }


def _attribute(page: LexborHTMLParser, selector: str, name: str) -> str:
    node = page.css_first(selector)
    return (node.attrs.get(name) or "") if node else ""
