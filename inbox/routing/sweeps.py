"""Finding in PostgreSQL what no action will: a deadline that passes, or a run that was lost."""

from collections.abc import Iterator
from contextlib import contextmanager

import structlog
from django.db import transaction
from django.utils import timezone

from audit.trail import SYSTEM
from inbox.actions import state, triage
from inbox.models import Channel, Conversation, Status
from inbox.models.conversation import HAS_DEADLINE, WITH_THE_TEAM
from inbox.routing import assignment
from tenants.access import each_organization
from tenants.models import Member
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant

log = structlog.get_logger(__name__)


def route_queues() -> None:
    for (organization_id,) in across_tenants("organizations_with_a_queue"):
        with _alone(organization_id):
            assignment.route(organization_id)


def check_deadlines() -> None:
    """Saving a conversation is what tells of its misses, and notes them under the same lock."""
    for organization_id, conversation_id in across_tenants("passed_deadlines", timezone.now()):
        with _alone(organization_id), transaction.atomic():
            due = Conversation.objects.filter(id=conversation_id, sla_check_at__lte=timezone.now())
            for conversation in due.locked():
                state.save_and_announce(conversation)


def check_deadlines_again(organization_id: int) -> None:
    """After a change of targets or hours, has the sweep work every deadline out anew."""
    running = Conversation.objects.filter(
        WITH_THE_TEAM | HAS_DEADLINE,
        organization=organization_id,
        status__in=[Status.OPEN, Status.SNOOZED],
        archived_at=None,
    ).exclude(channel=Channel.IMPORTED)
    # One that is locked is being saved, and gets its deadline from that.
    unlocked = running.select_for_update(no_key=True, skip_locked=True)
    Conversation.objects.filter(id__in=unlocked.values("id")).update(sla_check_at=timezone.now())


def return_what_is_out_of_reach() -> None:
    """An import, a merge or a race can leave a conversation with someone who cannot open it."""
    for organization in each_organization():
        if organization.has_teams:
            with _alone(organization.pk):
                for member in Member.objects.filter(organization=organization):
                    with transaction.atomic():
                        triage.follow_member(member, SYSTEM)


@contextmanager
def _alone(organization_id: int) -> Iterator[None]:
    """So that one failure does not hold up every row after it, at every sweep."""
    with tenant(organization_id):
        try:
            yield
        except Exception:
            log.exception("routing_sweep_failed")
