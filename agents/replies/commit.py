"""The end of an attempt, under the conversation's lock and only while the lease is still ours."""

from django.db import transaction
from django.utils import timezone

from agents.models import CallStatus, Outcome, Run
from agents.replies import failures
from agents.replies.claims import Claim, answers_in_the_queue
from agents.replies.forgetting import forget_again
from agents.tools.approvals import with_pending_action
from agents.wakeups import wake_learner
from agents.work import Answer, Decision, Work, citations_of
from inbox.actions import ai, state
from inbox.models import Conversation, HandoffReason
from retrieval.search import can_read_all
from tenants.models import AgentMode

# A commit that is repeated, because the first seemed to fail, must not call these superseded.
DELIVERED = (Outcome.REPLIED, Outcome.HANDED_OFF, Outcome.DRAFTED, Outcome.LEFT)


@transaction.atomic
def commit(claim: Claim, work: Work, result: Decision | Exception | None) -> Outcome:
    """`result` is None if the attempt stood down before asking the model."""
    conversation = claim.lock_if_held()
    if isinstance(result, Exception):
        claim.run.error = failures.explain(result)
    outcome = _apply(claim, conversation, work, result) if conversation else Outcome.SUPERSEDED
    store(claim.run, work, outcome)
    if conversation is None:
        forget_again(claim.run)
    return outcome


def store(run: Run, work: Work, outcome: Outcome) -> None:
    totals = ("steps", "model_version", "input_tokens", "output_tokens", "cost_usd")
    values = {name: getattr(work, name) for name in totals}
    values |= {
        name: getattr(run, name) for name in ("error", "awaits_collection", "picked_document_id")
    }
    duration = timezone.now() - run.started_at
    # An update, since the conversation may have been erased meanwhile.
    Run.objects.filter(id=run.pk).exclude(outcome__in=DELIVERED).update(
        outcome=outcome, duration_ms=duration.total_seconds() * 1000, **values
    )


def _apply(
    claim: Claim, conversation: Conversation, work: Work, result: Decision | Exception | None
) -> Outcome:
    run = claim.run
    if conversation.is_attended:
        return _apply_in_the_queue(claim, conversation, work, result)
    if isinstance(result, Exception):
        if failures.note_failure(conversation, run.error, run.pk):
            assert conversation.reply_due_at
            retry_at = timezone.now() + failures.retry_delay(result)
            conversation.reply_due_at = max(conversation.reply_due_at, retry_at)
            _stand_down(conversation)
        return Outcome.FAILED
    if result is None or claim.is_overtaken(conversation) or _lost_a_source(work):
        _stand_down(conversation)
        return Outcome.SUPERSEDED
    if not isinstance(result, Answer):
        if work.calls and (call := work.calls[-1]).result.status == CallStatus.AWAITING:
            tool = work.toolbox.named(call.tool)
            result = with_pending_action(conversation, result, tool, call, run.through)
        ai.hand_off(conversation, result, run_id=run.pk)
        if result.reason == HandoffReason.NO_ANSWER:
            run.awaits_collection = True
            wake_learner()
        return Outcome.HANDED_OFF
    text, citations, choices = result.text, citations_of(result), result.choices
    run.picked_document_id = result.picked_document_id
    if choices or run.picked_document_id:
        run.awaits_collection = True
        wake_learner()
    if conversation.organization.agent_mode == AgentMode.DRAFT:
        ai.propose(conversation, text, citations, run_id=run.pk, choices=choices)
        return Outcome.DRAFTED
    ai.answer(conversation, text, citations, through=run.through, run_id=run.pk, choices=choices)
    return Outcome.REPLIED


def _apply_in_the_queue(
    claim: Claim, conversation: Conversation, work: Work, result: Decision | Exception | None
) -> Outcome:
    """Only an answer from the documents is sent. All else is left to the person who is coming."""
    if result is None or claim.is_overtaken(conversation) or _lost_a_source(work):
        _stand_down(conversation)
        return Outcome.SUPERSEDED
    run, outcome = claim.run, Outcome.FAILED if isinstance(result, Exception) else Outcome.LEFT
    if isinstance(result, Answer) and result.cited and answers_in_the_queue(conversation):
        citations, outcome = citations_of(result), Outcome.REPLIED
        ai.answer_in_the_queue(
            conversation, result.text, citations, through=run.through, run_id=run.pk
        )
    ai.attend(conversation, through=run.through)
    return outcome


def _stand_down(conversation: Conversation) -> None:
    state.release_lease(conversation)
    state.wake_agent(conversation)
    state.save_and_announce(conversation)


def _lost_a_source(work: Work) -> bool:
    """A document that the model read was deleted, unpublished or reclassified meanwhile."""
    return not can_read_all(work.audience, {hit.document_id for hit in work.passages})
