"""The one search that the agent, the API and the commands all use."""

import time
from dataclasses import replace

from audit.models import AIInteraction
from audit.trail import current_request_id
from retrieval.encoders.gemini import GEMINI_PREFIX
from retrieval.file_search.copies import forget_store, is_searchable
from retrieval.file_search.service import StoreLost
from retrieval.language.queries import normalize_query
from retrieval.models import RemoteStore
from retrieval.providers import ModelUnavailable
from retrieval.sanitizing import sanitize, sanitize_title
from retrieval.search import context
from retrieval.search.hybrid import hybrid_search
from retrieval.search.questions import lead_with_taught
from retrieval.search.remote import file_search
from retrieval.search.request import SearchRequest
from retrieval.search.results import Hit, Measurements, SearchResult
from retrieval.search.tuning import ef_search_for
from tenants.errors import Unavailable
from tenants.models import Organization, RagBackend

MAX_QUERY_LENGTH = 2000


def search(request: SearchRequest) -> SearchResult:
    started = time.perf_counter()
    organization = request.audience.organization
    query = normalize_query(organization.without_cards(request.question))[:MAX_QUERY_LENGTH]
    top_k = request.top_k or organization.rag_top_k
    min_score = organization.rag_min_score if request.min_score is None else request.min_score
    measured = Measurements()
    try:
        found = _find(query, request, top_k, measured)
        with measured.stage("questions"):
            found = lead_with_taught(request, query, found, min_score)
    except ModelUnavailable as error:
        if measured.provider_tokens:  # it was billed, so it is recorded
            measured.detours.append("file_search_blocked")
            latency_ms = (time.perf_counter() - started) * 1000
            record_query(request, SearchResult(query, top_k, [], [], "", 0, latency_ms, measured))
        raise Unavailable("model_unavailable", str(error)) from error

    with measured.stage("context"):
        relevant = [hit for hit in found if query and (hit.score is None or hit.score >= min_score)]
        hits = [_sanitized(hit) for hit in relevant[:top_k]]
        used = context.fit(
            hits,
            max_tokens=organization.rag_max_tokens,
            max_passages=organization.rag_max_chunks,
            first_number=request.first_number,
        )
        text = context.render(used, request.first_number)
        runners_up = [_sanitized(hit) for hit in found[len(used) :][: request.runners_up]]
    latency_ms = (time.perf_counter() - started) * 1000
    result = SearchResult(
        query, top_k, hits, used, text, context.count_tokens(text), latency_ms, measured, runners_up
    )
    record_query(request, result)
    return result


def searches_remotely(organization: Organization) -> bool:
    """Whether its searches wait for a provider."""
    embeds_remotely = organization.embedding_model.startswith(GEMINI_PREFIX)
    return embeds_remotely or organization.rag_backend == RagBackend.GOOGLE_FILE_SEARCH


def _find(query: str, request: SearchRequest, top_k: int, measured: Measurements) -> list[Hit]:
    organization = request.audience.organization
    if query and organization.rag_backend == RagBackend.GOOGLE_FILE_SEARCH:
        try:
            if is_searchable(organization):
                return file_search(query, request.audience, measured)
        except StoreLost as lost:
            forget_store(lost.store)
        except RemoteStore.DoesNotExist:
            pass  # another search has just found it lost
        measured.backend = RagBackend.PGVECTOR.value
        measured.detours.append("file_search_not_ready")
    return hybrid_search(
        query,
        request.audience,
        measured,
        top_k=top_k,
        ef_search=ef_search_for(organization, request.priority, request.use_case),
        rerank=organization.rag_rerank if request.rerank is None else request.rerank,
    )


def _sanitized(hit: Hit) -> Hit:
    return replace(
        hit,
        title=sanitize_title(hit.title),
        section=sanitize_title(hit.section),
        text=sanitize(hit.text),
        matched_question=sanitize_title(hit.matched_question),
    )


def record_query(request: SearchRequest, result: SearchResult) -> None:
    measured, tuning = result.measured, result.measured.tuning
    cost = measured.provider_cost_usd
    AIInteraction.objects.create(
        organization=request.audience.organization,
        conversation_id=request.conversation_id,
        type=AIInteraction.RAG_QUERY,
        query=result.query,
        request_id=current_request_id(),
        context={
            **result.metrics,
            "top_k": result.top_k,
            "priority": request.priority,
            "use_case": request.use_case,
            "backend": measured.backend,
            "scan": measured.scan,
            "reranked": measured.reranked,
            "fallback": not result.used,
            "detours": measured.detours,
            "provider_tokens": measured.provider_tokens,
            "provider_cost_usd": None if cost is None else float(cost),
            "stage_ms": measured.stage_ms,
            "document_ids": [hit.document_id for hit in result.used],
            # Reports cast these with ::int, so they stay whole; stage_ms has the fractions.
            "hnswTuning": {
                "enabled": tuning.enabled,
                "supported": tuning.supported,
                "applied": tuning.applied is not None,
                "efSearchRequested": tuning.requested,
                "efSearchApplied": tuning.applied,
                "vectorQueryDurationMs": measured.vector_query_ms,
            },
        },
    )
