"""Recall against latency, with a line through the four priorities for each caller."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, ScalarFormatter

from benchmarks.scale.collections import Caller
from benchmarks.scale.recall import Trials
from retrieval.search.tuning import PRIORITIES

TARGET_RECALL = 0.95
MARKERS = dict(zip([*PRIORITIES, "exact"], "vo^Ds", strict=True))


def draw(measured: dict[Caller, dict[str, Trials]], file: Path) -> None:
    figure = Figure(figsize=(8, 4.5), dpi=130, layout="constrained")
    axes = figure.subplots()
    for number, (caller, trials) in enumerate(measured.items()):
        color = f"C{number}"
        levels = PRIORITIES if "hnsw" in trials["medium"].scans else []
        points = [_point(trials[level]) for level in levels]
        label = caller.label if levels else f"{caller.label} (always exact)"
        axes.plot([x for x, _ in points], [y for _, y in points], color=color, label=label)
        for method in [*levels, "exact"]:
            axes.plot(*_point(trials[method]), MARKERS[method], color=color)
    for method, marker in MARKERS.items():
        axes.plot([], [], marker, color="grey", label=method)
    axes.axhline(TARGET_RECALL, color="grey", linestyle=":", label="95% recall")
    axes.set(
        title="Vector query at 100,000 passages, by priority",
        xlabel="median latency (ms, log scale)",
        ylabel="recall@10 against exact search",
        xscale="log",
    )
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.07), fontsize=8)
    figure.savefig(file)


def _point(trials: Trials) -> tuple[float, float]:
    return trials.percentile(50), trials.recall
