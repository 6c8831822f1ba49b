"""A web page: its content, without the site around it."""

import re
from pathlib import Path

from retrieval.extraction.blocks import Extraction
from retrieval.extraction.decoding import ENCODINGS, WEB_ENCODINGS, decode
from retrieval.extraction.escapes import ENTITIES
from retrieval.extraction.html.appearance import parse_with_doubts
from retrieval.extraction.html.chrome import content_of
from retrieval.extraction.html.flow import pieces
from retrieval.extraction.outline import assemble
from retrieval.extraction.problems import Problem

DECLARATION = re.compile(rb"charset\s*=|<\?xml[^<>]{0,99}encoding", re.IGNORECASE)


def read(path: Path) -> Extraction:
    return read_markup(markup_of(path))


def markup_of(path: Path) -> str:
    encodings = WEB_ENCODINGS if DECLARATION.search(path.read_bytes()) else ENCODINGS
    return decode(path, ENTITIES, encodings)


def read_markup(markup: str) -> Extraction:
    page, hidden = parse_with_doubts(markup)
    warnings = [Problem("hidden_text", {"example": hidden[0][:80]})] if hidden else []
    title = page.css_first("title:not(svg title)")
    title_text = title.text() if title else ""
    return assemble(pieces(content_of(page.body)) if page.body else [], title_text, warnings)
