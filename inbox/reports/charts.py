"""Stacked bars, as the JSON that Unfold hands to Chart.js."""

import json
from datetime import date
from typing import Any

from django.utils import dateformat
from django.utils.translation import pgettext

from inbox.reports.periods import Period

TEAL, AMBER, GREY, VIOLET = "#1f9483", "#e2a336", "#9aa7a3", "#8573d6"
_INK = "#808a88"  # legible on the light theme and on the dark one
_AXIS = {"stacked": True, "border": {"display": False}}
_COUNTS = _AXIS | {"ticks": {"precision": 0, "maxTicksLimit": 5, "color": _INK}}
CHART_OPTIONS = {
    "animation": False,
    "maintainAspectRatio": False,
    "maxBarThickness": 32,
    "interaction": {"mode": "index", "intersect": False},
    "plugins": {
        "legend": {
            "position": "bottom",
            "labels": {"boxWidth": 10, "boxHeight": 10, "color": _INK},
        }
    },
    "scales": {
        "x": _AXIS
        | {
            "grid": {"display": False},
            "ticks": {"maxTicksLimit": 8, "maxRotation": 0, "color": _INK},
        },
        "y": _COUNTS,
    },
}
# For names, which would be skipped if they had to fit side by side.
SIDEWAYS_OPTIONS = CHART_OPTIONS | {
    "indexAxis": "y",
    "interaction": {"mode": "index", "intersect": False, "axis": "y"},
    "scales": {
        "x": _COUNTS,
        "y": _AXIS | {"grid": {"display": False}, "ticks": {"autoSkip": False, "color": _INK}},
    },
}


def bar_chart(period: Period, steps: dict[date, Any], series: list[tuple[str, str, str]]) -> str:
    spelling = pgettext("date format", "M j") if period.unit == "day" else "M Y"
    labels = [dateformat.format(day, spelling) for day in steps]
    return stacked_bars(labels, list(steps.values()), series)


def stacked_bars(labels: list[str], bars: list[Any], series: list[tuple[str, str, str]]) -> str:
    """Each series is a key of the bars, its label and its colour."""
    datasets = [
        {"label": label, "backgroundColor": colour, "data": [bar[name] for bar in bars]}
        for name, label, colour in series
    ]
    return json.dumps({"labels": labels, "datasets": datasets})
