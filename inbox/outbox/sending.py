"""An attempt at a claimed dispatch, outside any transaction, and the record of how it went."""

import random
from dataclasses import replace
from datetime import timedelta

import structlog
from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, transaction
from django.utils import timezone

from inbox.channels import calls
from inbox.models import Conversation, Delivery, Dispatch
from inbox.outbox import progress, webhook_calls
from inbox.outbox.lines import Claim
from inbox.outbox.outcomes import Outcome, Problem
from tenants.postgres.pool import outlasting_a_restart

log = structlog.get_logger(__name__)

WEBHOOK_PATIENCE = timedelta(days=1)
# A customer is waiting, and is better served by a person than by more attempts.
CHANNEL_PATIENCE = timedelta(minutes=2)
LONGEST_WAIT_SECONDS = 3600


def attempt(claim: Claim) -> None:
    dispatch = claim.dispatch
    try:
        outcome = _in_doubt(dispatch) if claim.was_abandoned else _send(dispatch)
    except (ObjectDoesNotExist, DatabaseError):  # before the request, so nothing has left
        outcome = Outcome(Delivery.PENDING, Problem.INTERRUPTED)
    except Exception:
        log.exception("dispatch_crashed", dispatch_id=dispatch.pk)
        outcome = _in_doubt(dispatch)
    if outcome.problem:
        log.info(
            "dispatch_problem", dispatch_id=dispatch.pk, problem=outcome.problem, code=outcome.code
        )
    outlasting_a_restart(lambda: _settle(dispatch, outcome))


def _send(dispatch: Dispatch) -> Outcome:
    if dispatch.conversation.archived_at:
        return Outcome(Delivery.FAILED, Problem.ARCHIVED)
    if dispatch.webhook:
        return webhook_calls.call(dispatch.webhook, dispatch)
    return calls.send(dispatch)


def _in_doubt(dispatch: Dispatch) -> Outcome:
    """A receiver drops a repeated webhook-id. A customer would read the message twice."""
    status = Delivery.PENDING if dispatch.webhook_id else Delivery.UNKNOWN
    return Outcome(status, Problem.INTERRUPTED)


@transaction.atomic
def _settle(claimed: Dispatch, outcome: Outcome) -> None:
    conversation = Conversation.objects.locked().filter(id=claimed.conversation_id).first()
    same_attempt = Dispatch.objects.filter(id=claimed.pk, attempted_at=claimed.attempted_at)
    dispatch = same_attempt.filter(queued_at=claimed.queued_at).select_for_update().first()
    if conversation is None or dispatch is None:
        return
    if outcome.status != Delivery.PENDING:
        progress.advance(conversation, dispatch, outcome)
    elif dispatch.status == Delivery.PENDING:  # or else a status has overtaken the request
        _try_later(conversation, dispatch, outcome)


def _try_later(conversation: Conversation, dispatch: Dispatch, outcome: Outcome) -> None:
    now = timezone.now()
    last_chance = dispatch.queued_at + (
        WEBHOOK_PATIENCE if dispatch.webhook_id else CHANNEL_PATIENCE
    )
    if now >= last_chance:
        progress.advance(conversation, dispatch, replace(outcome, status=Delivery.FAILED))
        return
    seconds = max(2 ** min(dispatch.attempts, 20) * random.uniform(0.5, 1), outcome.retry_after)
    dispatch.due_at = min(now + timedelta(seconds=min(seconds, LONGEST_WAIT_SECONDS)), last_chance)
    dispatch.is_claimed, dispatch.problem, dispatch.code = False, outcome.problem, outcome.code
    dispatch.save()
