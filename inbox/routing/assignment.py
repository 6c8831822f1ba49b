"""Giving waiting conversations to free members.

It reads only the database's state, so it may run at any time and any number of times: after each
change that could matter, and from a sweep in case that run was lost.

Each assignment is a transaction of its own, which takes the organization's team lock and then one
conversation's. The first makes racing handoffs take turns, so nobody is overfilled. No action
asks for it while holding a conversation, which is why routing waits for the action's commit.
"""

from contextvars import ContextVar
from functools import reduce
from operator import or_

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from psycopg.errors import LockNotAvailable

from inbox.actions import state, triage
from inbox.lists.ordering import LONGEST_WAITING
from inbox.models import Channel, Conversation
from inbox.models.conversation import IS_QUEUED
from inbox.routing.candidates import best_for, free_members
from tenants.accounts.team import lock_team
from tenants.lib.after_commit import enqueue
from tenants.models import Organization
from tenants.scope import tenant

ROUTE_TASK = "inbox.routing.tasks.route"
# A request does this many assignments itself, and leaves the rest to a worker.
STEPS_AT_ONCE = 10
LONGEST_LOCK_WAIT = "2s"

_is_routing = ContextVar("is_routing", default=False)


def route_after_commit(organization_id: int) -> None:
    if not _is_routing.get():  # routing saves conversations too

        def run() -> None:
            route(organization_id)

        transaction.on_commit(run, robust=True)


def route_in_a_worker(organization_id: int) -> None:
    enqueue(ROUTE_TASK, organization_id)


def route(organization_id: int) -> None:
    token = _is_routing.set(True)
    try:
        with tenant(organization_id):
            for _step in range(STEPS_AT_ONCE):
                if not _queue_of(organization_id).exists() or not _route_one(organization_id):
                    return
            route_in_a_worker(organization_id)
    except OperationalError as error:
        if not isinstance(error.__cause__, LockNotAvailable):  # otherwise the sweep tries again
            raise
    finally:
        _is_routing.reset(token)


def _queue_of(organization_id: int) -> QuerySet[Conversation]:
    queued = Conversation.objects.filter(IS_QUEUED, organization=organization_id, archived_at=None)
    return LONGEST_WAITING.sort(queued.exclude(channel=Channel.IMPORTED))


@transaction.atomic
def _route_one(organization_id: int) -> bool:
    """Returns whether there was anything to do."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('lock_timeout', %s, true)", [LONGEST_LOCK_WAIT])
    lock_team(organization_id)
    organization = Organization.objects.get(id=organization_id)
    # It waits for a locked conversation, since skipping one would cost it its turn.
    queue = _queue_of(organization_id).select_for_update(of=["self"], no_key=True)
    if organization.default_team_id and (waiting := queue.filter(team=None).first()):
        # It was waiting before there was a default team, which saving now gives it.
        waiting.organization = organization
        state.save_and_announce(waiting)
        return waiting.team_id is not None
    # Each one adds a condition to the query below, so those who can get nothing are left out.
    named = set(_queue_of(organization_id).order_by().values_list("wanted_assignee", flat=True))
    free = [each for each in free_members(organization) if each.team_ids or each.member.pk in named]
    waiting = queue.filter(reduce(or_, (each.may_get for each in free))).first() if free else None
    if waiting is None:
        return False
    waiting.organization = organization
    triage.give_to(waiting, best_for(waiting, free))
    state.save_and_announce(waiting)
    return True
