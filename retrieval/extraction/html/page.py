"""A web page: its content, without the site around it."""

from pathlib import Path

from retrieval.extraction.blocks import Extraction
from retrieval.extraction.decoding import WEB_ENCODINGS, decode
from retrieval.extraction.escapes import ENTITIES
from retrieval.extraction.html.appearance import parse
from retrieval.extraction.html.chrome import content_of
from retrieval.extraction.html.flow import pieces
from retrieval.extraction.outline import assemble


def read(path: Path) -> Extraction:
    page = parse(decode(path, ENTITIES, WEB_ENCODINGS))
    title = page.css_first("title:not(svg title)")
    title_text = title.text() if title else ""
    return assemble(pieces(content_of(page.body)) if page.body else [], title_text)
