"""Works the day's reports out from its messages and audit trail, which reports do not read."""

from collections import defaultdict
from statistics import mean, median
from typing import Any

from benchmarks.team_day.people import Desk
from benchmarks.team_day.plan import KEYWORDS, Visit
from benchmarks.team_day.verdict import CONVERSATIONS, EVENTS
from tests.stack import Stack

# Reports round to the second.
TOLERANCES = {"first_response_seconds": 1, "resolution_seconds": 1, "sla_met": 0.01}
TIMES = """
    SELECT conversation_id,
        extract(epoch FROM min(m.created_at) FILTER (WHERE author = 'operator' AND NOT private)
            - min(m.created_at)),
        extract(epoch FROM max(m.created_at) FILTER (WHERE activity = 'resolved')
            - min(m.created_at)),
        NOT bool_or(activity = 'target_missed')
    FROM inbox_message m JOIN tenants_organization o ON o.id = m.organization_id
    WHERE o.slug = %s GROUP BY conversation_id
"""


def compare(stack: Stack, desk: Desk, visits: list[Visit]) -> dict[str, int]:
    times = {id: rest for id, *rest in stack.sql(TIMES, [desk.shop.slug])}
    verdicts = []
    for report, row_of in _rows_of(stack, desk, visits).items():
        groups = defaultdict(list)
        for id, row in row_of.items():
            groups[row].append(times[id])
        key = "name" if report in ("labels", "channels") else "id"
        shown = {row[key]: row for row in desk.shop.get(f"reports/{report}")["results"]}
        for row in groups.keys() | shown.keys():
            for name, value in _figures(groups[row]).items():
                verdicts.append(_is_equal(name, value, shown.get(row, {}).get(name, -1)))
    return {"report figures": len(verdicts), "report figures that differ": verdicts.count(False)}


def _rows_of(stack: Stack, desk: Desk, visits: list[Visit]) -> dict[str, dict[int, Any]]:
    by_name = {each.name: each.team for each in visits}
    planned = {row[0]: by_name[row[1]] for row in stack.sql(CONVERSATIONS, [desk.shop.slug])}
    teams, operators = {id: desk.teams[team] for id, team in planned.items()}, {}
    for action, id, data in stack.sql(EVENTS, [desk.shop.slug]):
        if action == "conversation.assigned":
            operators[id] = data["member_id"]
        elif action == "conversation.unassigned":
            operators.pop(id, None)
        elif action == "conversation.transferred":
            teams[id] = data["team_id"]
    return {
        "operators": operators,
        "teams": teams,
        "labels": {id: KEYWORDS[team] for id, team in planned.items() if team in KEYWORDS},
        "channels": dict.fromkeys(planned, "api"),
    }


def _figures(rows: list[Any]) -> dict[str, Any]:
    first, resolved = ([float(row[n]) for row in rows if row[n] is not None] for n in (0, 1))
    return {
        "conversations": len(rows),
        "resolved": len(resolved),
        "first_response_seconds": median(first) if first else None,
        "resolution_seconds": median(resolved) if resolved else None,
        "rating": None,  # nobody rates in this day
        "sla_met": mean(float(row[2]) for row in rows) if rows else None,
    }


def _is_equal(name: str, ours: Any, theirs: Any) -> bool:
    if ours is None or theirs is None:
        return ours is theirs
    return bool(abs(ours - theirs) <= TOLERANCES.get(name, 0))
