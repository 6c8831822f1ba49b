"""BM25 over the postings that the audience may see. Hidden documents do not even sway a score."""

from dataclasses import dataclass

from retrieval.language.terms import idf, query_terms
from retrieval.search.request import Audience
from retrieval.search.sql import select

MAX_TERMS = 64
# A commoner term nominates only the passages where it weighs most. Final scores stay exact.
POSTINGS_PER_TERM = 2000

VISIBLE_POSTINGS = """
    FROM retrieval_posting posting
    WHERE posting.organization_id = %(organization)s AND posting.term = asked.term COLLATE "C"
      AND (posting.revision_id IN (SELECT live_id FROM visible)) IS TRUE
"""
VISIBLE = """
    WITH visible AS MATERIALIZED (SELECT live_id FROM retrieval_document document WHERE {visible})
"""
FREQUENCIES = f"""
    {VISIBLE}
    SELECT asked.term, (SELECT count(*) {VISIBLE_POSTINGS})
    FROM unnest(%(terms)s::text[]) asked(term)
"""
BEST = f"""
    {VISIBLE}
    SELECT found.chunk_id FROM unnest(%(terms)s::text[], %(weights)s::float8[]) asked(term, weight),
    LATERAL (SELECT chunk_id, weight {VISIBLE_POSTINGS} ORDER BY weight DESC LIMIT %(each)s) found
    GROUP BY found.chunk_id ORDER BY sum(asked.weight * found.weight) DESC, found.chunk_id
    LIMIT %(limit)s
"""


@dataclass(frozen=True)
class Keywords:
    """A question's terms, each with its boost times its rarity."""

    weights: dict[str, float]

    @classmethod
    def of(cls, query: str, audience: Audience, passages: int) -> "Keywords":
        boosts = dict(list(query_terms(query).items())[:MAX_TERMS])
        counts = select(audience, FREQUENCIES, terms=list(boosts))
        return cls({term: boosts[term] * idf(min(n, passages), passages) for term, n in counts})

    @property
    def parameters(self) -> dict[str, list[str] | list[float]]:
        return {"terms": list(self.weights), "weights": list(self.weights.values())}

    def best(self, audience: Audience, limit: int) -> list[int]:
        rows = select(audience, BEST, each=POSTINGS_PER_TERM, limit=limit, **self.parameters)
        return [chunk_id for (chunk_id,) in rows]
