from typing import Any

from django.core.files.base import ContentFile

from retrieval.actions import Upload
from retrieval.checks.audit.findings import control
from retrieval.ingestion.inline import ingest_now
from retrieval.models import Document
from retrieval.search import Audience, SearchRequest, SearchResult, search
from tenants.models import Classification, Organization


def plant(organization: Organization, title: str, text: str, **audience: Any) -> Document:
    # As plain text, so that no markup is gone before search has had to deal with it.
    upload = Upload(ContentFile(text.encode("utf-8-sig"), name="canary.txt"), title)
    document = ingest_now(organization, upload, **audience)
    control(document.live_id, f"the canary '{title}' was not indexed: {document.error}")
    return document


def everything_in(organization: Organization) -> Audience:
    return Audience(organization, tuple(Classification.values), None)


def ask(audience: Audience, question: str, **options: Any) -> SearchResult:
    """With no lowest score, so that only a rule can keep a canary out."""
    options = {"top_k": 20, "min_score": 0, "rerank": False, **options}
    return search(SearchRequest(question, audience, **options))


def found(result: SearchResult) -> set[int]:
    return {hit.document_id for hit in result.hits}
