"""Search in Google File Search. Its model's answer is thrown away; only the chunks are kept."""

from dataclasses import replace

from retrieval.chunking import indexed_text
from retrieval.encoders.local import local_embedder
from retrieval.file_search import service
from retrieval.file_search.usage import Usage
from retrieval.models import RemoteStore
from retrieval.search.ranking import Candidate, rank
from retrieval.search.request import Audience
from retrieval.search.results import Hit, Measurements
from retrieval.search.sql import select
from tenants.lib.text import storable
from tenants.models import RagBackend
from tenants.postgres.pool import release_connection

STILL_VISIBLE = """
    SELECT document.live_id, document.id, document.title, document.classification
    FROM retrieval_document document
    WHERE document.live_id = ANY(%(revisions)s::bigint[]) AND {visible}
"""


def file_search(query: str, audience: Audience, measured: Measurements) -> list[Hit]:
    measured.backend = RagBackend.GOOGLE_FILE_SEARCH.value
    organization = audience.organization
    if not audience.classifications:
        return []
    store = RemoteStore.objects.get(organization=organization)
    release_connection()
    labels = service.filter_for(organization.pk, audience.classifications, audience.site_ids)
    usage = Usage()
    try:
        with measured.stage("file_search"):
            chunks, _tokens = service.retrieve(store.name, query, labels, usage)
    finally:
        measured.provider_tokens, measured.provider_cost_usd = usage.tokens, usage.cost_usd

    # Google's copy lags behind ours, and its filter is not our wall.
    rows = select(audience, STILL_VISIBLE, revisions=[revision for revision, _text in chunks])
    visible = {revision: document for revision, *document in rows}
    hits = [
        Hit(*visible[revision], text=storable(text))  # type: ignore[misc]
        for revision, text in chunks
        if revision in visible
    ]
    if hits and not organization.model_profile.judges_passages:
        with measured.stage("rank"):
            return _scored(query, hits)
    return hits


def _scored(query: str, hits: list[Hit]) -> list[Hit]:
    """The local model cannot read a passage to judge it, so it needs a score of ours."""
    embedder = local_embedder()
    vectors = embedder.embed_passages([indexed_text(hit.title, hit.text) for hit in hits])
    cosines = vectors @ embedder.embed_query(query)
    candidates = [
        Candidate(place, hit.document_id, hit.title, hit.text, float(cosines[place]), keyword=0)
        for place, hit in enumerate(hits)
    ]
    ranking = rank(query, candidates, keyword_ceiling=0, rerank=True)
    return [replace(hits[candidate.id], score=score) for candidate, score in ranking.scored]
