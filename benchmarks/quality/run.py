"""Asks every system each question in turn, and prints every table."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import fmean

import numpy as np
from django.db import connections

from benchmarks.datasets import SETS, language_of, read_lines
from benchmarks.quality import langchain
from benchmarks.quality.bm25 import Bm25
from benchmarks.quality.corpora import Corpus
from benchmarks.quality.product import Product
from benchmarks.quality.scores import System, Tally
from benchmarks.report import table
from retrieval.encoders.local import local_reranker


def run(data: Path, *, ids: str, limit: int, always_ten_every: int) -> None:
    corpora = [Corpus.load(data, name) for name in SETS]
    with connections["owner"].cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    stores = [langchain.Store(corpus) for corpus in corpora]
    tuned = langchain.tune(corpora, stores)
    print(f"langchain-postgres, tuned on even ids: {tuned}", flush=True)
    local_reranker().logits("loading", ["is no part of a search's latency"])

    products = [Product(corpus) for corpus in corpora]
    tallies: dict[str, list[Tally]] = defaultdict(list)
    for corpus, product, store in zip(corpora, products, stores, strict=True):
        print(f"Asking {corpus.name}", file=sys.stderr)
        tallies["Balcão"].append(product.unfiltered)
        rivals = _rivals(corpus, store, tuned)
        for name in rivals:
            tallies[name].append(Tally())
        for number, query in enumerate(corpus.queries(ids, limit)):
            product.ask(query, also_always_ten=number % always_ten_every == 0)
            for name, system in rivals.items():
                tallies[name][-1].ask(system, query)
    _report_systems(tallies)
    _report_reranking(products)
    _report_min_score(products, read_lines(data / "off-topic-en.jsonl"))


def _rivals(corpus: Corpus, store: langchain.Store, tuned: langchain.Hybrid) -> dict[str, System]:
    ids, passages, _vectors = corpus.passages()
    entries, language = corpus.dataset.corpus, language_of(corpus.name)
    documents = [f"{entry.title}\n{entry.text}" for entry in entries]
    return {
        "bm25s, passages": Bm25(ids, passages, language),
        "bm25s, whole documents": Bm25([entry.id for entry in entries], documents, language),
        "langchain-postgres, defaults": store.by_default,
        "langchain-postgres, tuned": partial(store.by_hybrid, tuned),
    }


def _report_systems(tallies: dict[str, list[Tally]]) -> None:
    counts = [len(tally.places) for tally in next(iter(tallies.values()))]
    table(
        f"hit@1, of {counts} questions",
        ["system", *SETS, "mean"],
        [_row(name, (tally.hit_rate(1) for tally in sets)) for name, sets in tallies.items()],
    )
    rows = []
    for name, sets in tallies.items():
        times = np.percentile([ms for tally in sets for ms in tally.times_ms], [50, 95])
        means = fmean(tally.hit_rate(5) for tally in sets), fmean(tally.mrr for tally in sets)
        rows.append([name, *means, *(f"{ms:.1f}" for ms in times)])
    table("Means of the sets", ["system", "hit@5", "MRR@10", "p50 (ms)", "p95 (ms)"], rows)


def _report_reranking(products: Sequence[Product]) -> None:
    rows = []
    for name, sets in {
        "contenders": [product.contenders for product in products],
        "always ten": [product.always_ten for product in products],
    }.items():
        passages = fmean(count for each in sets for count in each.passages)
        cost = fmean(ms for each in sets for ms in each.tally.times_ms)
        rows.append([*_row(name, (each.tally.hit_rate(1) for each in sets)), passages, cost])
    counts = [len(product.always_ten.passages) for product in products]
    table(
        f"Reranking: hit@1 and mean cost, of {counts} questions",
        ["reranked", *SETS, "mean", "passages", "ms"],
        rows,
    )


def _report_min_score(products: Sequence[Product], off_topic: Sequence[dict[str, str]]) -> None:
    silent: dict[Product, list[bool]] = defaultdict(list)
    for question, product in zip(off_topic, cycle(products), strict=False):
        silent[product].append(product.finds_nothing(question["text"]))
    table(
        "The default min_score",
        ["figure", *SETS, "mean"],
        [
            _row("hit@5 at 0", (each.unfiltered.hit_rate(5) for each in products)),
            _row("hit@5 at the default", (each.at_min_score.hit_rate(5) for each in products)),
            _row(f"nothing found, {len(off_topic)} off topic", map(fmean, silent.values())),
        ],
    )


def _row(label: str, by_set: Iterable[float]) -> list[object]:
    figures = list(by_set)
    return [label, *figures, fmean(figures)]
