"""Recall against latency, with a line through the four priorities for each caller."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter

from benchmarks.scale.collections import Caller
from benchmarks.scale.recall import Trials
from retrieval.search.tuning import PRIORITIES

TARGET_RECALL = 0.95


def draw(measured: dict[Caller, dict[str, Trials]], file: Path) -> None:
    figure = Figure(figsize=(8, 4.5), dpi=130, layout="constrained")
    axes = figure.subplots()
    for number, (caller, trials) in enumerate(measured.items()):
        color = f"C{number}"
        axes.plot(*_point(trials["exact"]), "s", color=color)
        if "hnsw" not in trials["medium"].scans:
            axes.plot([], [], "s", color=color, label=f"{caller.label} (always exact)")
            continue
        points = [_point(trials[priority]) for priority in PRIORITIES]
        axes.plot(*zip(*points, strict=True), "o-", color=color, label=caller.label)
        for priority, point in zip(PRIORITIES, points, strict=True):
            axes.annotate(
                priority, point, (5, -9), textcoords="offset points", color=color, fontsize=8
            )
    axes.plot([], [], "s", color="grey", label="exact scan")
    axes.axhline(TARGET_RECALL, color="grey", linestyle=":", label="target at medium")
    axes.set(
        title="Vector query at 100,000 passages, by priority",
        xlabel="median latency (ms, log scale)",
        ylabel="recall@10 against exact search",
        xscale="log",
    )
    axes.set_xticks([2, 5, 10, 20, 50, 100])
    axes.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", fontsize=8)
    figure.savefig(file)


def _point(trials: Trials) -> tuple[float, float]:
    return trials.percentile(50), trials.recall
