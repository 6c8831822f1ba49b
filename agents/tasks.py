from datetime import UTC, datetime, timedelta

from celery import shared_task
from django.utils import timezone

from agents.attachments.queue import due_attachments
from agents.replies.queue import next_replies
from agents.wakeups import ACTION_TASK, LEARN_TASK
from inbox.actions.attachment_text import READ_TASK
from inbox.actions.state import DISTANT, HEAD_START, REPLY_TASK
from tenants.lib.after_commit import enqueue
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant

# Longer than the 3 s between sweeps plus HEAD_START, so that no task is sent too late.
LOOK_AHEAD = timedelta(seconds=5)


@shared_task
def reply(organization_id: int, conversation_id: int) -> None:
    """Safe to send early or twice: it does nothing unless the conversation is due and free.

    In a worker it wakes the dispatcher, which chooses what to answer first.
    """
    # Imported here, so that only reply workers pay for the model libraries.
    from agents.replies.attempt import attempt_reply
    from agents.replies.worker import dispatcher

    if reply.request.called_directly or reply.request.is_eager:
        with tenant(organization_id):
            attempt_reply(conversation_id)
    else:
        dispatcher().wake(conversation_id)


@shared_task
def sweep_replies() -> None:
    """Finds replies, actions and files whose task is lost or unsent, or whose worker died."""
    now = timezone.now()
    for organization_id, conversation_ids in next_replies(now).items():
        enqueue(REPLY_TASK, organization_id, conversation_ids[0])
    near = across_tenants("replies_drawing_near", now, now + LOOK_AHEAD, DISTANT)
    for organization_id, conversation_id, due_at_ms in near:
        early = datetime.fromtimestamp(due_at_ms / 1000, UTC) - HEAD_START
        enqueue(REPLY_TASK, organization_id, conversation_id, at=early)
    for organization_id, call_id in across_tenants("due_tool_calls", now):
        enqueue(ACTION_TASK, organization_id, call_id)
    for speech in (True, False):
        if due_attachments(speech=speech):
            enqueue(READ_TASK, speech)


@shared_task
def read_attachment(speech: bool) -> None:
    """Starts on the voice notes that are due, or on the pictures. Safe to send at any time."""
    from agents.attachments.reading import start_reading

    start_reading(speech=speech)


@shared_task
def carry_out_action(organization_id: int, call_id: int) -> None:
    from agents.replies.approved import carry_out

    with tenant(organization_id):
        carry_out(call_id)


@shared_task
def run_queued_cases(organization_id: int) -> None:
    """One after another, so that tests never take more than one thread from customers."""
    from agents.evaluation.cases import claim_queued_case, run_case

    with tenant(organization_id):
        while case := claim_queued_case(organization_id):
            run_case(case)


@shared_task
def learn(patience: int = 0) -> None:
    """Groups new questions into gaps, and has the agent tested on the gaps that were filled."""
    from agents.learning.work import learn_what_is_due

    if learn_what_is_due() and patience:
        enqueue(LEARN_TASK, patience - 1, at=timezone.now() + timedelta(seconds=1))


@shared_task
def sweep_learning() -> None:
    """Finds the test cases, questions and gaps whose task was lost, or whose worker died."""
    for (organization_id,) in across_tenants("stalled_cases", timezone.now()):
        enqueue("agents.tasks.run_queued_cases", organization_id)
    learn()
