"""The dashboard's numbers, for one admin's sites and one period. None of them reads messages."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db import connection
from django.db.models import Avg, Count, Q, QuerySet, Sum

from agents.models import Outcome, Question, Run
from audit.models import AIInteraction, Event
from inbox.models import Author, Conversation, HandoffReason
from inbox.reports.measures import RESOLVED, Median
from inbox.reports.periods import Period
from inbox.reports.ratings import rated
from inbox.reports.report import started
from tenants.models import Grant

# Search figures are of the period's newest searches, since each is a JSON document to take apart.
SEARCH_SAMPLE = 10_000
REHEARSALS = ("trial", "evaluation")  # an admin's tries and test cases
SEARCHES = """
    SELECT GROUPING(ef_search) = 1, ef_search, scan, count(*), count(*) FILTER (WHERE fallback),
        percentile_cont(ARRAY[0.5, 0.95]) WITHIN GROUP (ORDER BY ms)
    FROM (
        SELECT (context #>> '{{hnswTuning,efSearchApplied}}')::int AS ef_search,
            context ->> 'scan' AS scan, (context ->> 'fallback')::boolean AS fallback,
            (context #>> '{{stage_ms,vector}}')::float AS ms
        FROM ({sample}) sample
    ) searches GROUP BY GROUPING SETS ((ef_search, scan), ()) ORDER BY 2, 3
"""

BY_THE_AI_ALONE = RESOLVED & Q(
    first_responder=Author.AI, team_took_part=False, left_at_choices=False
)


@dataclass(frozen=True)
class Figures:
    viewer: Grant
    period: Period

    def conversations(self) -> dict[str, Any]:
        return self._started().aggregate(
            started=Count("id"),
            resolved=Count("id", filter=RESOLVED),
            ai_alone=Count("id", filter=BY_THE_AI_ALONE),
            ai_ms=Median("first_response_ms", filter=Q(first_responder=Author.AI)),
            team_ms=Median("first_response_ms", filter=Q(first_responder=Author.OPERATOR)),
            rated=Count("rating"),
            mean_rating=Avg("rating"),
            **{f"rated_{n}": Count("id", filter=Q(rating=n)) for n in range(1, 6)},
        )

    def conversations_over_time(self) -> dict[date, dict[str, Any]]:
        return self.period.by_step(
            self._started(),
            "created_at",
            started=Count("id"),
            ai_alone=Count("id", filter=BY_THE_AI_ALONE),
            team=Count("id", filter=Q(team_took_part=True)),
        )

    def handoffs(self) -> dict[str, int]:
        """From the audit trail, because a hand-back clears the conversation's own reason."""
        events = Event.objects.filter(action="conversation.handed_off")
        counted = self._in_reach(events, "created_at", "target_id").values_list("data__reason")
        return dict.fromkeys(HandoffReason.values, 0) | dict(counted.annotate(Count("id")))

    def commented(self) -> QuerySet[Conversation]:
        return rated(self.viewer, self.period.start, self.period.end).exclude(rating_comment="")

    def wrong_answers(self) -> int:
        """By when the AI gave them, whenever they were marked."""
        marked = Question.objects.filter(was_answered_wrongly=True)
        return self._in_reach(marked, "asked_at", "conversation").count()

    def runs_over_time(self) -> dict[date, dict[str, Any]]:
        return self.period.by_step(
            self._in_reach(Run.objects.all(), "started_at", "conversation"),
            "started_at",
            runs=Count("conversation"),
            failed=Count("conversation", filter=Q(outcome=Outcome.FAILED)),
            input=Sum("input_tokens"),
            output=Sum("output_tokens"),
            cost=Sum("cost_usd", default=0),
            unpriced=Count("id", filter=Q(cost_usd=None, output_tokens__gt=0)),
        )

    def searches(self) -> dict[str, Any]:
        queries = AIInteraction.objects.filter(type=AIInteraction.RAG_QUERY)
        for use_case in REHEARSALS:
            queries = queries.exclude(context__contains={"use_case": use_case})
        newest = self._in_reach(queries, "created_at", "conversation").order_by("-created_at")
        sample, parameters = newest.values("context")[:SEARCH_SAMPLE].query.sql_with_params()
        with connection.cursor() as cursor:
            cursor.execute(SEARCHES.format(sample=sample), parameters)
            rows = cursor.fetchall()
        ((count, fallbacks),) = [row[3:5] for row in rows if row[0]]
        latencies = [
            {"ef_search": ef_search, "scan": scan, "count": n, "p50": ms[0], "p95": ms[1]}
            for is_total, ef_search, scan, n, _fallbacks, ms in rows
            if ms and not is_total
        ]
        return {"count": count, "fallbacks": fallbacks, "latencies": latencies}

    def _started(self) -> QuerySet[Conversation]:
        return started(self.viewer, self.period.start, self.period.end)

    def _in_reach(self, rows: QuerySet[Any], moment: str, conversation: str) -> QuerySet[Any]:
        rows = rows.filter(
            organization_id=self.viewer.organization_id, **{f"{moment}__gte": self.period.start}
        )
        if self.viewer.site_ids is None:
            return rows
        theirs = Conversation.objects.kept_for(self.viewer).values("id")
        return rows.filter(**{f"{conversation}__in": theirs})
