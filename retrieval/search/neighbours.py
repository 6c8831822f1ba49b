"""The document nearest to a question, with no model and no record, so that a list can show many."""

from collections import Counter
from collections.abc import Mapping, Set

from retrieval.language.terms import query_terms
from retrieval.search.request import Audience
from retrieval.search.results import Measurements
from retrieval.search.sql import select
from retrieval.search.tuning import ef_search_for
from retrieval.search.vectors import VectorQuery, nearest

PASSAGES_COMPARED = 20
MAX_TERMS = 20
POSTINGS_PER_TERM = 200
PER_COVERAGE = 0.8

SIZE = "SELECT coalesce(sum(passage_count), 0) FROM retrieval_document document WHERE {visible}"
POSTINGS = """
    WITH visible AS MATERIALIZED (SELECT live_id FROM retrieval_document document WHERE {visible})
    SELECT found.chunk_id, found.weight FROM unnest(%(terms)s::text[]) asked(term), LATERAL (
        SELECT chunk_id, weight FROM retrieval_posting
        WHERE organization_id = %(organization)s AND term = asked.term COLLATE "C"
          AND (revision_id IN (SELECT live_id FROM visible)) IS TRUE
        ORDER BY weight DESC LIMIT %(each)s
    ) found
"""
COSINES = """
    SELECT chunk.id, document.id, coalesce(1 - (embedding.vector <=> %(vector)s::vector), 0)
    FROM retrieval_chunk chunk
    JOIN retrieval_document document ON document.live_id = chunk.revision_id
    LEFT JOIN retrieval_embedding embedding
        ON embedding.chunk_id = chunk.id AND embedding.model = %(model)s
    WHERE chunk.id = ANY(%(chunks)s::bigint[]) AND {visible} ORDER BY chunk.id
"""


def nearest_document(
    question: str,
    vectors: Mapping[str, list[float]],
    audience: Audience,
    *,
    other_than: Set[int | None] = frozenset(),
) -> int | None:
    """`vectors` are the question's, by model. With none of the documents' model, words decide."""
    terms = list(query_terms(question))[:MAX_TERMS]
    coverage: Counter[int] = Counter()
    for chunk_id, weight in select(audience, POSTINGS, terms=terms, each=POSTINGS_PER_TERM):
        coverage[chunk_id] += weight / len(terms)
    chunks = [chunk_id for chunk_id, _share in coverage.most_common(PASSAGES_COMPARED)]
    model = audience.organization.embedding_model
    if vector := vectors.get(model):
        ((passages,),) = select(audience, SIZE)
        ef_search = ef_search_for(audience.organization, "low", None)
        query = VectorQuery(audience, model, vector, PASSAGES_COMPARED, passages, ef_search)
        chunks += nearest(query, Measurements())
    rows = select(audience, COSINES, chunks=chunks, model=model, vector=vector and str(vector))
    merits = [
        (cosine + PER_COVERAGE * coverage[chunk_id], document_id)
        for chunk_id, document_id, cosine in rows
        if document_id not in other_than
    ]
    return max(merits)[1] if merits else None
