"""The vector query's recall and latency, against an exact scan and against plain `SET LOCAL`."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from statistics import fmean

import numpy as np
from django.conf import settings
from django.db import connection, transaction

from benchmarks.scale.asking import acting_as, timed
from benchmarks.scale.collections import Caller
from benchmarks.scale.material import Question
from retrieval.search.ranking import VECTOR_CANDIDATES
from retrieval.search.results import Measurements
from retrieval.search.tuning import PRIORITIES
from retrieval.search.vectors import VectorQuery, exact, nearest

CUTOFF = 10
# What one would write from pgvector's README. The planner chooses the scan.
PLAIN = """
    SELECT embedding.chunk_id FROM retrieval_embedding embedding
    JOIN retrieval_document document ON document.live_id = embedding.revision_id
    WHERE {visible} AND embedding.organization_id = %(organization)s
      AND embedding.model = %(model)s AND embedding.dimensions = {size}
      AND embedding.chunk_id IS NOT NULL
    ORDER BY embedding.vector::vector({size}) <=> %(vector)s::vector LIMIT %(limit)s
"""


@dataclass
class Trials:
    recalls: list[float] = field(default_factory=list)
    times_ms: list[float] = field(default_factory=list)
    scans: set[str] = field(default_factory=set)

    @property
    def recall(self) -> float:
        return fmean(self.recalls)

    def percentile(self, share: int) -> float:
        return float(np.percentile(self.times_ms, share))


def measure(
    callers: Sequence[Caller], questions: Sequence[Question]
) -> dict[Caller, dict[str, Trials]]:
    """By caller, then by method: "exact", "plain" and each priority. All take turns."""
    measured: dict[Caller, dict[str, Trials]] = {caller: defaultdict(Trials) for caller in callers}
    methods, chance = ["exact", "plain", *PRIORITIES], random.Random(0)
    for question, caller in product(questions, callers):
        # In a new order each time, since one method warms the cache for the next.
        chance.shuffle(methods)
        _ask(caller, question, {method: measured[caller][method] for method in methods})
    return measured


def _ask(caller: Caller, question: Question, trials: dict[str, Trials]) -> None:
    with acting_as(caller) as audience:
        query = VectorQuery(
            audience,
            settings.EMBEDDING_MODEL,
            question.vector,
            limit=VECTOR_CANDIDATES,
            visible_rows=caller.visible_rows,
            ef_search=settings.RAG_EF_SEARCH["medium"],
        )
        answers = {method: timed(_find, method, query, trials[method]) for method in trials}
    truth = set(answers["exact"][0][:CUTOFF])
    for method, (found, elapsed_ms) in answers.items():
        trials[method].recalls.append(len(truth.intersection(found[:CUTOFF])) / CUTOFF)
        trials[method].times_ms.append(elapsed_ms)


def _find(method: str, query: VectorQuery, trials: Trials) -> list[int]:
    if method == "exact":
        return exact(query)
    if method == "plain":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL hnsw.ef_search = %s", [query.ef_search])
            return [row[0] for row in query.rows(PLAIN, CUTOFF)]
    measured = Measurements()
    found = nearest(replace(query, ef_search=settings.RAG_EF_SEARCH[method]), measured)
    trials.scans.add(str(measured.scan))
    return found
