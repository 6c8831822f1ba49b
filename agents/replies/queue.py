"""The replies that are due, across organizations."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from inbox.actions.state import HEAD_START
from tenants.postgres.functions import across_tenants

# A task may fire a moment early by another machine's clock.
CLOCK_SLACK = timedelta(milliseconds=100)
FIRST_OF_EACH = 8


def horizon_at(now: datetime) -> datetime:
    """A reply that is due by then may be claimed."""
    return now + HEAD_START + CLOCK_SLACK


def next_replies(now: datetime, passed_over: Sequence[int] = ()) -> dict[int, list[int]]:
    """Each organization's first few conversations that a worker may claim, in their order."""
    due = defaultdict(list)
    rows = across_tenants("next_replies", now, horizon_at(now), list(passed_over), FIRST_OF_EACH)
    for organization_id, conversation_id in rows:
        due[organization_id].append(conversation_id)
    return dict(due)
