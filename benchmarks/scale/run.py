"""Loads the collections and prints every table."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.report import table
from benchmarks.scale import databases, loading, material, recall, whole
from benchmarks.scale.collections import ALONE, COLLECTIONS, RECORDS, SHARERS
from benchmarks.scale.material import Material, Question
from retrieval.search.tuning import PRIORITIES

QUESTIONS_WITHOUT_STATISTICS = 50


def run(data: Path, plot_file: Path | None) -> None:
    for collection in COLLECTIONS:
        databases.create(collection.database)
    try:
        for collection in COLLECTIONS:
            if not loading.is_loaded(collection):
                loading.load(collection, Material.of(data))
        questions = material.questions(data, seed=0)
        _report_vector_query(questions, plot_file)
        callers = [ALONE, *SHARERS, RECORDS]
        whole.report("Whole search without reranking (ms)", callers, questions)
        with whole.without_statistics():
            sample = questions[:QUESTIONS_WITHOUT_STATISTICS]
            whole.report("The same, with no planner statistics (ms)", callers, sample)
    finally:
        for collection in COLLECTIONS:
            databases.close(collection.database)


def _report_vector_query(questions: Sequence[Question], plot_file: Path | None) -> None:
    measured = recall.measure(SHARERS, questions)
    methods = [*PRIORITIES, "plain"]
    table(
        f"Recall@10 against exact search, {len(questions)} questions",
        ["caller", "scan", *methods],
        [
            [
                caller.label,
                ", ".join(sorted(trials["medium"].scans)),
                *(trials[method].recall for method in methods),
            ]
            for caller, trials in measured.items()
        ],
    )
    methods.append("exact")
    table(
        "Vector query, p50 / p95 (ms)",
        ["caller", *methods, "p95, medium to exact"],
        [
            [
                caller.label,
                *(_latency(trials[method]) for method in methods),
                f"{trials['medium'].percentile(95) / trials['exact'].percentile(95):.2f}",
            ]
            for caller, trials in measured.items()
        ],
    )
    if plot_file:
        from benchmarks.scale.plot import draw  # only the plot needs matplotlib

        draw(measured, plot_file)


def _latency(trials: recall.Trials) -> str:
    return f"{trials.percentile(50):.1f} / {trials.percentile(95):.1f}"
