"""The admin's front page."""

import json
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from config.admin.dashboard.figures import SEARCH_SAMPLE, Figures
from config.admin.dashboard.first_steps import first_steps
from config.ops.backups.status import Status
from inbox.models import Channel, Conversation, HandoffReason
from inbox.reports.charts import AMBER, CHART_OPTIONS, GREY, TEAL, VIOLET, bar_chart
from inbox.reports.formats import duration, share
from inbox.reports.periods import PERIODS, period_named
from tenants.admin_base import member_of
from tenants.models import Outage

NEWEST_COMMENTS = 5


def front_page(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    member = member_of(request)
    context |= {"backups": Status.read(), "has_backup_plan": bool(settings.BACKUP_PLAN)}
    context |= {"outages": Outage.objects.visible_to(member)}
    if not Conversation.objects.kept_for(member).exclude(channel=Channel.IMPORTED).exists():
        return context | {"title": _("First steps"), "first_steps": first_steps(member)}
    figures = Figures(member, period_named(request.GET.get("period")))
    return context | {
        "title": _("Dashboard"),
        "periods": PERIODS,
        "period": figures.period,
        "chart_options": json.dumps(CHART_OPTIONS),
        **_about_conversations(figures),
        **_about_the_ai(figures),
    }


def _about_conversations(figures: Figures) -> dict[str, Any]:
    totals, handoffs = figures.conversations(), figures.handoffs()
    steps = figures.conversations_over_time()
    for step in steps.values():
        step["other"] = step["started"] - step["ai_alone"] - step["team"]
    series = [
        ("ai_alone", _("Resolved by the AI alone"), TEAL),
        ("team", _("Involved the team"), AMBER),
        ("other", _("Others"), GREY),
    ]
    reasons = {str(HandoffReason(reason).label): count for reason, count in handoffs.items()}
    return {
        "conversations": totals,
        "ai_alone_share": share(totals["ai_alone"], totals["resolved"]),
        "ai_response": _duration(totals["ai_ms"]),
        "team_response": _duration(totals["team_ms"]),
        "conversations_chart": bar_chart(figures.period, steps, series),
        "handoffs": sorted(reasons.items(), key=lambda pair: -pair[1]),
        "handoff_count": sum(handoffs.values()),
        "error_handoffs": handoffs[HandoffReason.AI_ERROR],
        "ratings": [(f"{n} ★", totals[f"rated_{n}"]) for n in range(5, 0, -1)],
        "commented": figures.commented()[:NEWEST_COMMENTS],
    }


def _about_the_ai(figures: Figures) -> dict[str, Any]:
    steps, searches = figures.runs_over_time(), figures.searches()
    runs = {name: sum(step[name] for step in steps.values()) for name in steps[max(steps)]}
    series = [
        ("input", _("Read by the model"), VIOLET),
        ("output", _("Written by the model"), TEAL),
    ]
    return {
        "runs": runs | {"tokens": runs["input"] + runs["output"]},
        "wrong_answers": figures.wrong_answers(),
        "tokens_chart": bar_chart(figures.period, steps, series),
        "searches": searches,
        "fallback_share": share(searches["fallbacks"], searches["count"]),
        "search_sample": SEARCH_SAMPLE,
    }


def _duration(milliseconds: float | None) -> str:
    return duration(None if milliseconds is None else milliseconds / 1000)
