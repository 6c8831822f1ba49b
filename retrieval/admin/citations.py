"""How often replies cite a document. This is the one place that names the inbox's citations."""

from typing import Any

from django.apps import apps
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from retrieval.models import Chunk, Document
from retrieval.sanitizing import sanitize
from tenants.models import Grant


def with_times_cited(documents: QuerySet[Document], grant: Grant) -> QuerySet[Document]:
    citations = _sent_citations(grant).filter(document=OuterRef("pk")).values("document")
    replies = citations.annotate(replies=Count("message", distinct=True)).values("replies")
    return documents.annotate(times_cited=Coalesce(Subquery(replies), 0))


def times_cited(document: Document, chunks: list[Chunk], grant: Grant) -> list[int]:
    """A citation keeps its passage's text, so the count outlives a replacement that keeps it."""
    texts = [sanitize(chunk.text) for chunk in chunks]
    citations = _sent_citations(grant).filter(document=document, passage__in=texts)
    counts = dict(citations.values_list("passage").annotate(Count("message", distinct=True)))
    return [counts.get(text, 0) for text in texts]


def _sent_citations(grant: Grant) -> QuerySet[Any]:
    citations = apps.get_model("inbox", "Citation").objects.filter(message__isnull=False)
    if grant.site_ids is None:
        return citations
    return citations.filter(message__conversation__site__in=grant.site_ids)
