"""Judges the day from the plan and the database's rows, with none of the product's code."""

import time
from collections import Counter
from threading import Event
from typing import Any

import psycopg

from benchmarks.team_day.people import Desk
from benchmarks.team_day.plan import FIRST_REPLY_SECONDS, Operator, Visit
from tests.stack import Stack

# A wait this close to the target may fairly count either way.
MARGIN_SECONDS = 1

CONVERSATIONS = """
    SELECT c.id, i.external_id, s.slug, c.status, c.owner, c.team_id, c.assignee_id
    FROM inbox_conversation c JOIN inbox_identity i USING (organization_id, contact_id)
    JOIN tenants_site s ON s.id = c.site_id JOIN tenants_organization o ON o.id = c.organization_id
    WHERE o.slug = %s
"""
# One statement, so that members and conversations are seen at the same moment.
SNAPSHOT = f"""
    SELECT *, ARRAY(SELECT id FROM tenants_member WHERE availability = 'away')
    FROM ({CONVERSATIONS}) c WHERE status = 'open' AND owner = 'human'
"""
EVENTS = """
    SELECT e.action, e.target_id, e.data FROM audit_event e
    JOIN tenants_organization o ON o.id = e.organization_id WHERE o.slug = %s ORDER BY e.id
"""
WAITS = """
    SELECT conversation_id, count(*) FILTER (WHERE activity = 'target_missed'), extract(epoch FROM
        min(m.created_at) FILTER (WHERE author = 'operator' AND NOT private)
        - max(m.created_at) FILTER (WHERE activity IN ('handed_off', 'ai_gave_up'))
    ) FROM inbox_message m JOIN tenants_organization o ON o.id = m.organization_id
    WHERE o.slug = %s GROUP BY conversation_id
"""


def may_have(operator: Operator, desk: Desk, team_id: int, site: str) -> bool:
    return operator.site in (None, site) and any(desk.teams[t] == team_id for t in operator.teams)


def replay(stack: Stack, desk: Desk, visits: list[Visit]) -> Counter[str]:
    """Goes through the audit trail in order, and checks each assignment as things then stood."""
    by_name = {each.name: each for each in visits}
    planned = {row[0]: by_name[row[1]] for row in stack.sql(CONVERSATIONS, [desk.shop.slug])}
    teams = {id: desk.teams[each.team] for id, each in planned.items()}
    holders: dict[int, int] = {}
    away: dict[int, bool] = {}
    counts: Counter[str] = Counter(conversations=len(planned))
    for action, id, data in stack.sql(EVENTS, [desk.shop.slug]):
        if action == "conversation.assigned":
            member_id = holders[id] = data["member_id"]
            operator = desk.members[member_id]
            counts["assignments"] += 1
            counts["over capacity"] += Counter(holders.values())[member_id] > operator.capacity
            counts["outside rights"] += not may_have(operator, desk, teams[id], planned[id].site)
            counts["to someone away"] += away.get(member_id, False)
        elif action in ("conversation.resolved", "conversation.unassigned"):
            holders.pop(id, None)
        elif action == "conversation.transferred":
            teams[id] = data["team_id"]
        elif action == "member.workload_changed" and "availability" in data["changes"]:
            away[id] = data["changes"]["availability"]["new"] == "away"
    return counts


def misses(stack: Stack, desk: Desk, events: list[dict[str, Any]]) -> Counter[str]:
    """A webhook may be delivered again after a kill, but only under the same id."""
    distinct = {each["webhook-id"]: each["data"]["conversation_id"] for each in events}
    hooks = Counter(distinct.values())
    counts: Counter[str] = Counter()
    for id, lines, waited in stack.sql(WAITS, [desk.shop.slug]):
        if waited is None:
            counts["unanswered"] += 1
            continue
        late_by = waited - FIRST_REPLY_SECONDS
        fair = {0, 1} if abs(late_by) < MARGIN_SECONDS else {int(late_by > 0)}
        counts["misses"] += lines > 0
        counts["told other than once"] += lines not in fair or hooks[id] != lines
    return counts


class Watch:
    """Looks twice a second for a conversation that waits while someone could take it."""

    def __init__(self, stack: Stack, desk: Desk) -> None:
        self.stack, self.desk = stack, desk
        self.longest: dict[int, float] = {}  # each one's longest such wait, in seconds
        self.longest_queue = 0

    def run(self, is_over: Event) -> None:
        since: dict[int, float] = {}
        while not is_over.wait(0.5):
            try:
                neglected, now = self.neglected(), time.monotonic()
            except psycopg.OperationalError:
                continue
            since = {id: since.get(id, now) for id in neglected}
            for id, start in since.items():
                self.longest[id] = max(self.longest.get(id, 0), now - start)

    def neglected(self) -> list[int]:
        rows = self.stack.sql(SNAPSHOT, [self.desk.shop.slug])
        loads = Counter(row[6] for row in rows)
        self.longest_queue = max(self.longest_queue, loads[None])
        return [
            id
            for id, _name, site, _status, _owner, team_id, assignee_id, away in rows
            if assignee_id is None
            and any(
                member_id not in away
                and loads[member_id] < each.capacity
                and may_have(each, self.desk, team_id, site)
                for member_id, each in self.desk.members.items()
            )
        ]
