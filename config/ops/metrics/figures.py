"""The installation's figures, read from PostgreSQL at each scrape.

No process counts anything, so every web process gives the same answer and a restart loses nothing.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Model
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from agents.models import Outcome
from audit.models import AIInteraction
from inbox.models import Conversation, Dispatch
from tenants.models.outage import SHOWN_FOR, ServiceKind
from tenants.postgres.functions import across_tenants, count_across_tenants
from tenants.scope import tenant

WINDOW = timedelta(minutes=5)
PERCENTILES = (50, 95, 99)
# A scrape must stay cheap when things are at their worst.
LONGEST_BACKLOG = 100_000
DESTINATIONS = {"webhook": True, "channel": False}


class Figures(Collector):
    def collect(self) -> Iterator[Metric]:
        now = timezone.now()
        for read in (_intake, _replies, _runs, _searches, _outbox, _outages):
            yield from read(now)


def _intake(now: datetime) -> Iterator[Metric]:
    count = count_across_tenants("recent_intake", now - WINDOW)
    yield _gauge("intake_messages_5m", "Customers' messages stored in the last 5 minutes.", count)


def _replies(now: datetime) -> Iterator[Metric]:
    count = count_across_tenants("due_replies", now, LONGEST_BACKLOG)
    yield _gauge("due_replies", "Conversations whose reply is due and not yet written.", count)
    oldest = _values(Conversation, "reply_due_at", "due_replies", now, 1)
    yield _gauge(
        "oldest_due_reply_age_seconds",
        "How long the oldest of them has been due.",
        _age(oldest, now),
    )


def _runs(now: datetime) -> Iterator[Metric]:
    yield _gauges(
        "runs_5m",
        "The agent's attempts at a reply that began in the last 5 minutes.",
        "outcome",
        {
            outcome: count_across_tenants("recent_runs", now - WINDOW, now, outcome)
            for outcome in Outcome.values
        },
    )


def _searches(now: datetime) -> Iterator[Metric]:
    window = now - WINDOW, now
    count = count_across_tenants("recent_searches", *window)
    yield _gauge("searches_5m", "Knowledge searches in the last 5 minutes.", count)
    fractions = [percentile / 100 for percentile in PERCENTILES]
    latencies = _values(
        AIInteraction, "context__latency_ms", "searches_at_percentiles", *window, fractions
    )
    yield _gauges(
        "search_latency_seconds",
        "How long those searches took.",
        "percentile",
        {
            str(p): ms / 1000
            for p, ms in zip(PERCENTILES, latencies, strict=False)
            if ms is not None
        },
    )


def _outbox(now: datetime) -> Iterator[Metric]:
    counts, ages = {}, {}
    for name, to_webhooks in DESTINATIONS.items():
        counts[name] = count_across_tenants("pending_dispatches", to_webhooks, LONGEST_BACKLOG)
        oldest = _values(Dispatch, "queued_at", "oldest_pending_dispatch", to_webhooks)
        ages[name] = _age(oldest, now)
    yield _gauges("outbox_backlog", "Deliveries still to be made.", "destination", counts)
    yield _gauges(
        "outbox_oldest_age_seconds", "How long the oldest of them has waited.", "destination", ages
    )


def _outages(now: datetime) -> Iterator[Metric]:
    yield _gauges(
        "paused_services",
        "Organizations' external services that are paused because they keep failing.",
        "kind",
        {
            kind: count_across_tenants("paused_services", now - SHOWN_FOR, kind)
            for kind in ServiceKind.values
        },
    )


def _values(model: type[Model], field: str, function: str, *arguments: Any) -> list[Any]:
    """The field of each row that the function names. None for one that has gone meanwhile."""
    values = []
    for organization_id, row_id in across_tenants(function, *arguments):
        with tenant(organization_id):
            row = model._base_manager.filter(pk=row_id)
            values.append(row.values_list(field, flat=True).first())
    return values


def _age(moments: list[datetime | None], now: datetime) -> float:
    return (now - min([now, *filter(None, moments)])).total_seconds()


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"balcao_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: dict[str, Any]) -> Metric:
    family = GaugeMetricFamily(f"balcao_{name}", meaning, labels=[label])
    for label_value, value in values.items():
        family.add_metric([label_value], value)
    return family
