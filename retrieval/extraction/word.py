"""DOCX, by way of the HTML that mammoth makes of it."""

import re
import zipfile
from collections import Counter
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

import mammoth
from mammoth import documents, transforms
from mammoth.raw_text import extract_raw_text_from_element
from selectolax.lexbor import LexborHTMLParser, LexborNode

from retrieval.extraction import limits
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.cleaning import repair
from retrieval.extraction.docx.margins import without_page_numbers
from retrieval.extraction.docx.preparation import prepare
from retrieval.extraction.html.flow import pieces
from retrieval.extraction.html.lists import SELF_NUMBERED
from retrieval.extraction.outline import Piece, assemble
from retrieval.extraction.problems import refusal

STYLE_MAP = """
p[style-name='Title'] => h1.title:fresh
p[style-name^='toc '] => !
p[style-name='TOC Heading'] => !
""" + "\n".join(f"p[style-name='Título {level}'] => h{level}:fresh" for level in range(1, 7))
PLACEHOLDER_TITLES = {"word document", "documento do word", "untitled", "sem título"}
OTHER_OFFICE_PARTS = {"xl/workbook.xml", "ppt/presentation.xml", "content.xml"}
PARAGRAPH_TAGS = ("p", "li", "td", "th")
NOTE_LINK = re.compile(r"#(?:foot|end)note-(?!ref)")


def read(path: Path) -> Extraction:
    with zipfile.ZipFile(path) as archive:
        _check(archive)
        stated_title = _stated_title(archive)
        prepared = prepare(archive)
    body = _as_html(prepared.body)
    if not body.text(strip=True) and body.css_first("img"):
        raise refusal("only_pictures")
    shown_title = body.css_first("h1.title")
    title = shown_title.text() if shown_title else repair(stated_title)
    margins = _margin_pieces(_as_html(prepared.margins)) if prepared.margins else []
    return assemble([*pieces(body), *margins], title, prepared.warnings)


def _margin_pieces(margins: LexborNode) -> list[Piece]:
    """Each header and footer once, after the text and under none of its headings."""
    texts = dict.fromkeys(without_page_numbers(piece.text) for piece in pieces(margins))
    return [Piece("", level=1), *map(Piece, texts)]


def _check(archive: zipfile.ZipFile) -> None:
    # zipfile never inflates a member beyond its declared size, so the sum can be trusted.
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNZIPPED_BYTES:
        raise refusal("too_large_unzipped", megabytes=limits.MAX_UNZIPPED_BYTES // limits.MEGABYTE)
    names = set(archive.namelist())
    if names & OTHER_OFFICE_PARTS or not any(name.endswith(".xml") for name in names):
        raise refusal("unsupported")


def _stated_title(archive: zipfile.ZipFile) -> str:
    try:
        title = ElementTree.fromstring(archive.read("docProps/core.xml")).findtext("{*}title", "")
    except (KeyError, ElementTree.ParseError):
        return ""
    return "" if title.lower() in PLACEHOLDER_TITLES else title


def _as_html(file: IO[bytes]) -> LexborNode:
    html = mammoth.convert_to_html(
        file,
        style_map=STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=mammoth.images.img_element(lambda image: {}),
        transform_document=_mark_typed_headings,
    ).value
    if (body := LexborHTMLParser(repair(html)).body) is None:
        raise refusal("empty")
    for numbered in body.css("ol"):
        numbered.attrs[SELF_NUMBERED] = ""
    for box in body.css("input[type=checkbox]"):
        box.replace_with("☒" if "checked" in box.attrs else "☐")
    _move_notes_to_their_references(body)
    return body


def _mark_typed_headings(document: Any) -> Any:
    """Many people make a heading with the bold button or a larger font, not with a style."""
    paragraphs = [child for child in document.children if isinstance(child, documents.Paragraph)]
    sizes: Counter[float | None] = Counter()
    for run in (run for paragraph in paragraphs for run in _runs(paragraph)):
        sizes[run.font_size] += len(extract_raw_text_from_element(run))
    body_size = (sizes.most_common(1)[0][0] if sizes else None) or 11
    for paragraph in paragraphs:
        if level := _typed_level(paragraph, body_size):
            paragraph.style_id, paragraph.style_name = f"Heading{level}", f"Heading {level}"
    return document


def _runs(paragraph: Any) -> list[Any]:
    runs = transforms.get_descendants_of_type(paragraph, documents.Run)
    return [run for run in runs if extract_raw_text_from_element(run).strip()]


def _typed_level(paragraph: Any, body_size: float) -> int:
    text = extract_raw_text_from_element(paragraph).strip()
    is_styled = re.match(r"heading|t[ií]t|toc|subt", paragraph.style_name or "", re.IGNORECASE)
    if is_styled or paragraph.numbering or not 0 < len(text) <= 100 or text[-1] in ".,;!":
        return 0
    runs = _runs(paragraph)
    size = min((run.font_size or body_size for run in runs), default=0)
    if size >= body_size * 1.15:
        return 2 if size >= body_size * 1.4 else 3
    return 6 if runs and all(run.is_bold for run in runs) else 0


def _move_notes_to_their_references(body: LexborNode) -> None:
    """At the end of the file, a footnote would fall under the wrong heading and passage."""
    for back_link in body.css('a[href*="note-ref-"]'):
        back_link.decompose()
    notes = {f"#{note.id}": note for note in body.css("li[id]")}
    for link in body.css("sup > a[href]"):
        address = link.attrs.get("href") or ""
        if NOTE_LINK.match(address) and (note := notes.pop(address, None)):
            text = " ".join(piece.text for piece in pieces(note))
            note.decompose()
            _append_to_paragraph(link, f"{link.text()} {text}")


def _append_to_paragraph(node: LexborNode, text: str) -> None:
    while node.parent and node.tag not in PARAGRAPH_TAGS and node.parent.tag != "body":
        node = node.parent
    if node.tag in PARAGRAPH_TAGS:
        node.insert_child(node.parser.create_node("br"))
        node.insert_child(text)
    else:
        node.insert_after(text)
