"""Puts a document first when the query is one of its `questions`, or a near wording of one."""

from dataclasses import dataclass, replace
from heapq import nlargest

from retrieval.encoders.choice import embedder_named
from retrieval.questions.likeness import likeness, overlap, read
from retrieval.search.request import Audience, SearchRequest
from retrieval.search.results import Hit
from retrieval.search.sql import select
from tenants.postgres.pool import release_connection

# An admin has vouched for it, which no passage's own words can match.
TAUGHT_SCORE = 0.99
QUESTIONS_JUDGED = 8
LONGEST_QUERY = 600

TAUGHT = """
    SELECT id, site_id IS NOT NULL, embedding_model, questions FROM retrieval_document document
    WHERE {visible} AND live_id IS NOT NULL AND NOT (questions = '{}')
"""
BEST_PASSAGE = """
    SELECT document.id, document.title, document.classification, chunk.text, chunk.section,
           chunk.page
    FROM retrieval_document document
    JOIN retrieval_chunk chunk ON chunk.revision_id = document.live_id
    LEFT JOIN retrieval_embedding embedding
        ON embedding.chunk_id = chunk.id AND embedding.model = %(model)s
    WHERE document.id = %(id)s AND {visible}
    ORDER BY embedding.vector <=> %(vector)s::vector, chunk.position LIMIT 1
"""


@dataclass(frozen=True)
class _Taught:
    document_id: int
    is_for_one_site: bool
    embedding_model: str
    question: str


def lead_with_taught(
    request: SearchRequest, query: str, found: list[Hit], min_score: float
) -> list[Hit]:
    """`found` is what the search for `query` found, best first."""
    taught = _match(request, found) if 0 < len(query) <= LONGEST_QUERY else None
    if taught is None:
        return found
    own = (hit for hit in found if hit.document_id == taught.document_id)
    best = next(own, None) or _best_passage(taught, query, request.audience)
    if best is None:  # withdrawn this very moment
        return found
    score = max(TAUGHT_SCORE, min_score, *(hit.score or 0 for hit in found))
    others = [hit for hit in found if hit is not best]
    return [replace(best, score=score, matched_question=taught.question), *others]


def _match(request: SearchRequest, found: list[Hit]) -> _Taught | None:
    rows = select(request.audience, TAUGHT)
    release_connection()
    if not rows:
        return None
    # As it was typed, since capitals tell a name.
    asked = read(request.question[: 2 * LONGEST_QUERY])

    def promise(taught: _Taught) -> tuple[bool, bool, float]:
        wording = read(taught.question)
        return wording.text == asked.text, wording.marks == asked.marks, overlap(asked, wording)

    everything = (
        _Taught(id, is_for_one_site, model, question)
        for id, is_for_one_site, model, questions in rows
        for question in questions
    )
    promising = nlargest(QUESTIONS_JUDGED, everything, key=promise)
    alike = {each: score for each in promising if (score := likeness(asked, read(each.question)))}
    places = {hit.document_id: place for place, hit in reversed(list(enumerate(found)))}

    def claim(taught: _Taught) -> tuple[float, bool, int, int]:
        """Of two documents with one question, a site's own wins, and then the better found."""
        place = places.get(taught.document_id, len(found))
        return alike[taught], taught.is_for_one_site, -place, taught.document_id

    return max(alike, key=claim, default=None)


def _best_passage(taught: _Taught, query: str, audience: Audience) -> Hit | None:
    model = taught.embedding_model
    vector = str(embedder_named(model).embed_query(query).tolist())
    rows = select(audience, BEST_PASSAGE, id=taught.document_id, model=model, vector=vector)
    return Hit(*rows[0]) if rows else None
