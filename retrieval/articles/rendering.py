"""A document's text as HTML that is safe to put in a page."""

from collections.abc import Set
from functools import lru_cache

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from retrieval.articles.versions import LONGEST_EDITED, MARKDOWN_SUFFIXES, editable_text
from retrieval.chunking import HEADING_SEPARATOR
from retrieval.extraction.markdown import as_seen
from retrieval.models import Chunk, Document, Revision

BREAK = "\n\n"
LONGEST_SHOWN = 2 * LONGEST_EDITED
TAGS = set(
    """
    a b blockquote br code dd dl dt em h2 h3 h4 h5 h6 hr i li ol p pre strong sub sup table tbody td
    th thead tr ul
    """.split()  # noqa: SIM905
)
ATTRIBUTES = {"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}, "td": {"colspan", "rowspan"}}
SCHEMES = {"http", "https", "mailto", "tel"}


def html_of(document: Document, *, pictures: bool = True) -> SafeString:
    """Of its live text, which it must have."""
    return _of_revision(document.live_id, document.title, pictures)


def preview_of(text: str, title: str, edited: Revision | None) -> SafeString:
    """As `html_of` will be, once that revision is replaced by this text."""
    if edited is None or _is_markdown(edited):
        return _rendered(text, title, is_markdown=True, pictures=True)
    return _rendered(
        _with_headings(text, _headings_of(edited)), title, is_markdown=False, pictures=True
    )


@lru_cache(maxsize=128)  # a revision's text never changes
def _of_revision(revision_id: int, title: str, pictures: bool) -> SafeString:
    revision = Revision.objects.get(id=revision_id)
    if _is_markdown(revision) and (source := editable_text(revision, LONGEST_SHOWN)):
        return _rendered(source, title, is_markdown=True, pictures=pictures)
    text = revision.text[:LONGEST_SHOWN] + ("…" if len(revision.text) > LONGEST_SHOWN else "")
    marked = _with_headings(text, _headings_of(revision))
    return _rendered(marked, title, is_markdown=False, pictures=pictures)


def _is_markdown(revision: Revision) -> bool:
    return revision.filename.lower().endswith(MARKDOWN_SUFFIXES)


def _headings_of(revision: Revision) -> set[str]:
    sections = Chunk.objects.filter(revision=revision).values_list("section", flat=True).distinct()
    return {heading for section in sections for heading in section.split(HEADING_SEPARATOR)} - {""}


def _with_headings(text: str, headings: Set[str]) -> str:
    """The text that is read from a file has its headings as bare paragraphs."""
    return BREAK.join(f"## {each}" if each in headings else each for each in text.split(BREAK))


def _rendered(text: str, title: str, *, is_markdown: bool, pictures: bool) -> SafeString:
    options = {"html": is_markdown, "breaks": True, "linkify": True}
    parser = MarkdownIt("js-default", options).disable(
        ["code"] if is_markdown else ["code", "reference"]
    )
    tokens = parser.parse(as_seen(text) if is_markdown else text)
    # The page has the title as its one top heading.
    if tokens and tokens[0].type == "heading_open" and tokens[1].content.strip() == title.strip():
        tokens = tokens[3:]
    for token in tokens:
        token.tag = "h2" if token.tag == "h1" else token.tag
    return mark_safe(
        nh3.clean(
            parser.renderer.render(tokens, parser.options, {}),
            tags=TAGS | ({"img"} if pictures else set()),
            attributes=ATTRIBUTES,
            url_schemes=SCHEMES,
            url_relative="deny",
            set_tag_attribute_values={"table": {"tabindex": "0"}, "a": {"target": "_blank"}},
        )
    )
