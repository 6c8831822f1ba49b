"""BM25 over the postings that the audience may see. Hidden documents do not even sway a score."""

from dataclasses import dataclass, field

from retrieval.language.glossary import concepts_of
from retrieval.language.terms import idf, query_terms
from retrieval.language.typos import respellings
from retrieval.search.request import Audience
from retrieval.search.sql import select

MAX_TERMS = 64
MAX_UNKNOWN_TERMS = 8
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
    # For a term that no document has, the term that they use for it, if there is one.
    stand_ins: dict[str, str] = field(default_factory=dict)
    # From 0, for a term of every passage, to 1, for a term of none.
    rarities: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, query: str, audience: Audience, passages: int) -> "Keywords":
        boosts = dict(list(query_terms(query).items())[:MAX_TERMS])
        counts = dict(select(audience, FREQUENCIES, terms=list(boosts)))
        options = _alternatives(query, [term for term, count in counts.items() if not count])
        if others := list(set().union(*options.values())):
            counts |= dict(select(audience, FREQUENCIES, terms=others))
        stand_ins = {
            term: best
            for term, each in options.items()
            if each and counts[best := max(sorted(each), key=counts.__getitem__)]
        }
        weights, rarities = {}, {}
        for term, boost in boosts.items():
            used = stand_ins.get(term, term)
            rarity = idf(min(counts[used], passages), passages)
            weights[used], rarities[term] = boost * rarity, rarity / idf(0, passages)
        return cls(weights, stand_ins, rarities)

    @property
    def parameters(self) -> dict[str, list[str] | list[float]]:
        return {"terms": list(self.weights), "weights": list(self.weights.values())}

    def best(self, audience: Audience, limit: int) -> list[int]:
        rows = select(audience, BEST, each=POSTINGS_PER_TERM, limit=limit, **self.parameters)
        return [chunk_id for (chunk_id,) in rows]


def _alternatives(query: str, unknown: list[str]) -> dict[str, set[str]]:
    """Synonyms and translations or, for a word that the glossary lacks too, respellings."""
    synonyms = {
        term: {phrase[0] for phrase in concept.synonyms if len(phrase) == 1}
        for concept in concepts_of(query)
        for term in concept.terms
    }
    return {
        term: synonyms.get(term) or respellings(query, term) for term in unknown[:MAX_UNKNOWN_TERMS]
    }
