"""An attempt at a claimed dispatch, outside any transaction, and the record of how it went."""

import random
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlsplit

import structlog
from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, transaction
from django.utils import timezone

from inbox.models import Conversation, Delivery, Dispatch
from inbox.outbox import progress
from inbox.outbox.destinations import destination_of
from inbox.outbox.outcomes import UNREACHABLE, Outcome, Problem
from inbox.outbox.queue import Claim, breaker_of
from tenants.postgres.pool import outlasting_a_restart

log = structlog.get_logger(__name__)

LONGEST_WAIT_SECONDS = 3600


def attempt(claim: Claim) -> None:
    dispatch = claim.dispatch
    try:
        outcome = _in_doubt(dispatch) if claim.was_abandoned else _send(claim)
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


def _send(claim: Claim) -> Outcome:
    dispatch = claim.dispatch
    if dispatch.conversation.archived_at:
        return Outcome(Delivery.FAILED, Problem.ARCHIVED)
    if claim.is_out_of_time:
        return Outcome(Delivery.FAILED, Problem.OUTAGE)
    name, began_at = _name_of_destination(dispatch), timezone.now()
    outcome = destination_of(dispatch).send(dispatch)
    # One message that the server cannot take, or one full mailbox, must not pause it for all.
    may_be_its_own = dispatch.attempts > 1 and outcome.problem not in UNREACHABLE
    if outcome.is_outage and not may_be_its_own:
        breaker_of(dispatch).note_failure(name, began_at)
    elif outcome.is_an_answer:
        breaker_of(dispatch).note_success()
    return outcome


def _name_of_destination(dispatch: Dispatch) -> str:
    if dispatch.webhook:
        return str(urlsplit(dispatch.webhook.url).hostname)  # the rest may be its secret
    return str(dispatch.account)


def _in_doubt(dispatch: Dispatch) -> Outcome:
    """It may have arrived, so it is sent again only if a repeat does no harm."""
    policy = destination_of(dispatch).retry_policy(dispatch)
    status = Delivery.PENDING if policy.is_safe_to_repeat else Delivery.UNKNOWN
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
    last_chance = dispatch.queued_at + destination_of(dispatch).retry_policy(dispatch).give_up_after
    if now >= last_chance:
        progress.advance(conversation, dispatch, replace(outcome, status=Delivery.FAILED))
        return
    seconds = max(2 ** min(dispatch.attempts, 20) * random.uniform(0.5, 1), outcome.retry_after)
    dispatch.due_at = min(now + timedelta(seconds=min(seconds, LONGEST_WAIT_SECONDS)), last_chance)
    dispatch.is_claimed, dispatch.problem, dispatch.code = False, outcome.problem, outcome.code
    dispatch.save()
