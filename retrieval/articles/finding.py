"""Finding an article by its words. It takes no model, so it keeps up with typing and strangers."""

from dataclasses import dataclass

from django.db.models import QuerySet

from retrieval.chunking import HEADING_SEPARATOR
from retrieval.language.chat_spelling import spell_out
from retrieval.language.queries import normalize_query
from retrieval.models import Chunk, Document
from retrieval.search import Audience
from retrieval.search.keywords import Keywords
from retrieval.search.sql import select

LONGEST_QUERY = 200
MOST_FOUND = 20
PASSAGES_READ = 100
READABLE = "FROM retrieval_document document WHERE {visible} AND document.live_id IS NOT NULL"


@dataclass(frozen=True)
class Found:
    document: Document
    section: str = ""
    passage: str = ""


def readable_by(audience: Audience) -> QuerySet[Document]:
    ids = [id for (id,) in select(audience, f"SELECT id {READABLE}")]
    return (
        Document.objects.filter(id__in=ids).select_related("organization").order_by("title", "id")
    )


def find_articles(audience: Audience, words: str) -> list[Found]:
    """The best first, each with its best passage."""
    ((passages,),) = select(audience, f"SELECT coalesce(sum(passage_count), 0) {READABLE}")
    query = spell_out(normalize_query(words[:LONGEST_QUERY]))
    best = Keywords.of(query, audience, passages).best(audience, PASSAGES_READ) if passages else []
    chunks = Chunk.objects.in_bulk(best)
    live = readable_by(audience).filter(live__in={chunk.revision_id for chunk in chunks.values()})
    documents = {document.live_id: document for document in live}
    found = [
        found_in(document, chunk.section, chunk.text)
        for chunk in filter(None, map(chunks.get, best))
        if (document := documents.pop(chunk.revision_id, None))
    ]
    return found[:MOST_FOUND]


def found_in(document: Document, section: str, passage: str) -> Found:
    """Under a heading, a passage has that as its first line."""
    body = passage.partition("\n")[2] if section else passage
    return Found(document, section.rpartition(HEADING_SEPARATOR)[2], body.strip() or passage)
