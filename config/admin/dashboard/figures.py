"""The dashboard's numbers, for one admin's sites and one period. None of them reads messages."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from statistics import median
from typing import Any

from django.db import connection
from django.db.models import Count, QuerySet

from agents.models import Question
from audit.models import AIInteraction, Event
from config.admin.dashboard.summaries import PeriodSums, add
from config.admin.dashboard.sums import CONVERSATIONS, RUNS, SCORES, in_reach
from inbox.models import Conversation, HandoffReason
from inbox.reports.periods import Period
from inbox.reports.ratings import rated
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


@dataclass(frozen=True)
class Figures:
    viewer: Grant
    period: Period

    def conversations(self) -> dict[str, Any]:
        totals = CONVERSATIONS.zeros()
        for step in self._conversations_by_step.values():
            add(totals, step)
        ratings = {n: totals[f"rated_{n}"] for n in SCORES}
        count = sum(ratings.values())
        return totals | {
            **{
                name: median(totals[name]) if totals[name] else None
                for name in ("ai_ms", "team_ms")
            },
            "rated": count,
            "mean_rating": sum(n * given for n, given in ratings.items()) / count
            if count
            else None,
        }

    def conversations_over_time(self) -> dict[date, dict[str, Any]]:
        return {
            step: {name: sums[name] for name in ("started", "ai_alone", "team")}
            for step, sums in self._conversations_by_step.items()
        }

    def handoffs(self) -> dict[str, int]:
        """From the audit trail, because a hand-back clears the conversation's own reason."""
        events = Event.objects.filter(action="conversation.handed_off")
        counted = self._in_reach(events, "created_at", "target_id").values_list("data__reason")
        return dict.fromkeys(HandoffReason.values, 0) | dict(counted.annotate(count=Count("*")))

    def commented(self) -> QuerySet[Conversation]:
        return rated(self.viewer, self.period.start, self.period.end).exclude(rating_comment="")

    def wrong_answers(self) -> int:
        """By when the AI gave them, whenever they were marked."""
        marked = Question.objects.filter(was_answered_wrongly=True)
        return self._in_reach(marked, "asked_at", "conversation").count()

    def runs_over_time(self) -> dict[date, dict[str, Any]]:
        return self._sums.by_step(RUNS)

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

    @cached_property
    def _sums(self) -> PeriodSums:
        return PeriodSums(self.viewer, self.period)

    @cached_property
    def _conversations_by_step(self) -> dict[date, dict[str, Any]]:
        return self._sums.by_step(CONVERSATIONS)

    def _in_reach(self, rows: QuerySet[Any], moment: str, conversation: str) -> QuerySet[Any]:
        since = rows.filter(**{f"{moment}__gte": self.period.start})
        return in_reach(self.viewer, since, conversation)
