"""Search in our own database: vectors and BM25 nominate passages, and ranking orders them."""

from dataclasses import replace

from django.conf import settings
from django.utils.translation import gettext as _

from retrieval.encoders.choice import embedder_named
from retrieval.language.chat_spelling import spell_out
from retrieval.search.keywords import Keywords
from retrieval.search.ranking import KEYWORD_CANDIDATES, VECTOR_CANDIDATES, Candidate, rank
from retrieval.search.request import Audience
from retrieval.search.results import Hit, Measurements
from retrieval.search.sql import select
from retrieval.search.vectors import VectorQuery, nearest
from tenants.errors import Unavailable
from tenants.postgres.pool import release_connection

PASSAGES_PER_DOCUMENT = 2

# Grouped by the organization's model as it is now, which `reindex` may just have changed.
SIZE = """
    SELECT document.embedding_model, count(*), sum(document.passage_count),
           (SELECT embedding_model FROM tenants_organization WHERE id = %(organization)s)
    FROM retrieval_document document WHERE {visible} AND document.live_id IS NOT NULL GROUP BY 1
"""
BEST_OF_DOCUMENTS = """
    SELECT best.chunk_id FROM unnest(%(revisions)s::bigint[]) chosen(id), LATERAL (
        SELECT chunk_id FROM retrieval_embedding
        WHERE revision_id = chosen.id AND model = %(model)s AND chunk_id IS NOT NULL
        ORDER BY vector <=> %(vector)s::vector LIMIT %(each)s
    ) best
"""
# Shaped so that every plan is quick, even for a tenant that the statistics know nothing of:
# postings are read in one pass, and OFFSET 0 keeps each document a lookup by its id.
CANDIDATES = """
    WITH posting AS MATERIALIZED (
        SELECT chunk_id, weight * (%(weights)s::float8[])[array_position(%(terms)s::text[], term)]
               AS score
        FROM retrieval_posting
        WHERE chunk_id = ANY(%(chunks)s::bigint[]) AND term = ANY(%(terms)s::text[])
    )
    SELECT chunk.id, document.id, document.title, document.classification,
           chunk.text, chunk.section, chunk.page, 1 - (embedding.vector <=> %(vector)s::vector),
           (SELECT coalesce(sum(score), 0) FROM posting WHERE posting.chunk_id = chunk.id)
    FROM retrieval_chunk chunk, LATERAL (
        SELECT id, title, classification FROM retrieval_document document
        WHERE document.live_id = chunk.revision_id AND {visible} AND document.id =
              (SELECT document_id FROM retrieval_revision WHERE id = chunk.revision_id)
        OFFSET 0
    ) document, LATERAL (
        SELECT vector FROM retrieval_embedding WHERE chunk_id = chunk.id AND model = %(model)s
        OFFSET 0
    ) embedding
    WHERE chunk.id = ANY(%(chunks)s::bigint[]) ORDER BY chunk.id
"""


def hybrid_search(
    query: str,
    audience: Audience,
    measured: Measurements,
    *,
    top_k: int,
    ef_search: int,
    rerank: bool,
) -> list[Hit]:
    query = spell_out(query)
    with measured.stage("count"):
        model, documents, passages = _size(audience)
    with measured.stage("embed"):
        release_connection()
        vector = embedder_named(model).embed_query(query).tolist()
    by_passage = settings.USE_EMBEDDING_CHUNKS
    asked = VectorQuery(
        audience,
        model,
        vector,
        limit=max(VECTOR_CANDIDATES, top_k),
        visible_rows=passages if by_passage else documents,
        ef_search=ef_search,
        whole_documents=not by_passage,
    )
    # A replacement that goes live between these statements takes its nominees with it.
    for _attempt in range(3):
        nominees, keywords = _nominate(query, asked, passages, measured)
        with measured.stage("fetch"):
            hits, candidates = _fetch(nominees, asked, keywords)
        if len(hits) == len(nominees):
            break
    release_connection()
    with measured.stage("rank"):
        ceiling = sum(keywords.weights.values())
        ranking = rank(
            query, candidates, keyword_ceiling=ceiling, rerank=rerank, stand_ins=keywords.stand_ins
        )
    measured.reranked = ranking.reranked
    measured.rarities, measured.stand_ins = keywords.rarities, keywords.stand_ins
    return [
        replace(hits[candidate.id], score=score, logit=ranking.logits.get(candidate.id))
        for candidate, score in ranking.scored
    ]


def _size(audience: Audience) -> tuple[str, int, int]:
    rows = select(audience, SIZE)
    for stored_model, _documents, _passages, model in rows:
        if stored_model != model:
            message = _(
                "Documents were indexed with %(stored)s, but search uses %(model)s. "
                "Run `balcao reindex`."
            )
            raise Unavailable("model_mismatch", message % {"stored": stored_model, "model": model})
    return rows[0][:3] if rows else (audience.organization.embedding_model, 0, 0)


def _nominate(
    query: str, asked: VectorQuery, passages: int, measured: Measurements
) -> tuple[set[int], Keywords]:
    with measured.stage("vector"):
        found = nearest(asked, measured)
    if asked.whole_documents:
        parameters = {"model": asked.model, "vector": str(asked.vector), "revisions": found}
        rows = select(asked.audience, BEST_OF_DOCUMENTS, each=PASSAGES_PER_DOCUMENT, **parameters)
        found = [chunk_id for (chunk_id,) in rows]
    with measured.stage("keyword"):
        keywords = Keywords.of(query, asked.audience, passages)
        return {*found, *keywords.best(asked.audience, KEYWORD_CANDIDATES)}, keywords


def _fetch(
    chunk_ids: set[int], asked: VectorQuery, keywords: Keywords
) -> tuple[dict[int, Hit], list[Candidate]]:
    parameters = {"model": asked.model, "vector": str(asked.vector), **keywords.parameters}
    hits, candidates = {}, []
    for row in select(asked.audience, CANDIDATES, chunks=list(chunk_ids), **parameters):
        chunk_id, *passage, cosine, keyword = row
        hit = hits[chunk_id] = Hit(*passage)
        candidates.append(
            Candidate(chunk_id, hit.document_id, hit.title, hit.text, cosine, keyword)
        )
    return hits, candidates
