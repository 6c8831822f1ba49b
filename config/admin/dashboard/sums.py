"""The figures that can be added up day by day. A median is kept as the list of its values.

A column that is read here must be among those that the triggers of `LateChange` watch.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Aggregate, Count, Q, QuerySet, Sum

from agents.models import Outcome, Run
from inbox.models import Author, Conversation
from inbox.reports.measures import RESOLVED
from inbox.reports.report import started
from tenants.models import Grant

SCORES = range(1, 6)
BY_THE_AI_ALONE = RESOLVED & Q(
    first_responder=Author.AI, team_took_part=False, left_at_choices=False
)


@dataclass(frozen=True)
class Source:
    name: str
    rows: Callable[[Grant, datetime, datetime], QuerySet[Any]]
    moment: str
    site: str
    sums: dict[str, Aggregate]

    def zeros(self) -> dict[str, Any]:
        return {name: [] if isinstance(how, ArrayAgg) else 0 for name, how in self.sums.items()}


def in_reach(viewer: Grant, rows: QuerySet[Any], conversation: str) -> QuerySet[Any]:
    rows = rows.filter(organization_id=viewer.organization_id)
    if viewer.site_ids is None:
        return rows
    theirs = Conversation.objects.kept_for(viewer).values("id")
    return rows.filter(**{f"{conversation}__in": theirs})


def _runs(viewer: Grant, start: datetime, end: datetime) -> QuerySet[Run]:
    runs = Run.objects.filter(started_at__gte=start, started_at__lt=end)
    return in_reach(viewer, runs, "conversation")


def _first_responses(by: Author) -> ArrayAgg:
    answered = Q(first_responder=by, first_response_ms__isnull=False)
    return ArrayAgg("first_response_ms", filter=answered)


CONVERSATIONS = Source(
    "conversations",
    started,
    "created_at",
    "site_id",
    {
        "started": Count("id"),
        "resolved": Count("id", filter=RESOLVED),
        "ai_alone": Count("id", filter=BY_THE_AI_ALONE),
        "team": Count("id", filter=Q(team_took_part=True)),
        "ai_ms": _first_responses(Author.AI),
        "team_ms": _first_responses(Author.OPERATOR),
        **{f"rated_{n}": Count("id", filter=Q(rating=n)) for n in SCORES},
    },
)
RUNS = Source(
    "runs",
    _runs,
    "started_at",
    "conversation__site_id",  # which never changes
    {
        "runs": Count("conversation"),
        "failed": Count("conversation", filter=Q(outcome=Outcome.FAILED)),
        "input": Sum("input_tokens"),
        "output": Sum("output_tokens"),
        "cost": Sum("cost_usd"),
        "unpriced": Count("id", filter=Q(cost_usd=None, output_tokens__gt=0)),
    },
)
SOURCES = [CONVERSATIONS, RUNS]
