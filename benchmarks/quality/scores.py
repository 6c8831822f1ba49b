"""One way of scoring for every system. A document ranks by its best passage."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from retrieval.checks.beir import Query
from retrieval.checks.evaluation import PASSAGES

# From a question to the corpus ids of the best passages, best first.
System = Callable[[str], list[str]]


@dataclass
class Tally:
    # Of the first relevant document, from 1; infinity if none came.
    places: list[float] = field(default_factory=list)
    times_ms: list[float] = field(default_factory=list)

    def ask(self, system: System, query: Query) -> None:
        started = time.perf_counter()
        found = system(query.text)
        self.add(query, found, (time.perf_counter() - started) * 1000)

    def add(self, query: Query, found: Iterable[str], elapsed_ms: float) -> None:
        documents = dict.fromkeys(list(found)[:PASSAGES])
        places = [place for place, id in enumerate(documents, 1) if id in query.relevant]
        self.places.append(min(places, default=np.inf))
        self.times_ms.append(elapsed_ms)

    def hit_rate(self, cutoff: int) -> float:
        return fmean(place <= cutoff for place in self.places)

    @property
    def mrr(self) -> float:
        return fmean(1 / place for place in self.places)
