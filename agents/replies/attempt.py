"""One attempt at a due conversation: claim, search, wait out the silence, decide, commit."""

import time
from collections.abc import Callable
from datetime import timedelta

import structlog
from django.utils import timezone

from agents.llm.providers import warm_up_providers
from agents.local import model as local
from agents.models import Outcome
from agents.replies import failures, loop, outages
from agents.replies.claims import Claim, claim
from agents.replies.commit import commit
from agents.replies.files import decision_for_files, files_to_show
from agents.replies.history import chat_of
from agents.tools.toolbox import ConversationToolbox, Overtaken, Toolbox
from agents.work import Decision, Work
from inbox.models import Priority
from retrieval.search import Audience, searches_remotely
from tenants.models.model_profile import profile_of
from tenants.postgres.pool import outlasting_a_restart, release_connection

log = structlog.get_logger(__name__)

SEARCH_PRIORITY = {
    Priority.LOW: "low",
    Priority.NORMAL: "medium",
    Priority.HIGH: "high",
    Priority.URGENT: "high",
}
# Reranking is the first thing to give up when replies queue for the processor. The local model
# has no other judgement, and without it hands off far more often, so it holds on for longer.
BACKLOG_DELAY = timedelta(seconds=30)
LOCAL_BACKLOG_DELAY = timedelta(minutes=5)


def warm_up() -> None:
    local.warm_up()
    warm_up_providers()


def attempt_reply(
    conversation_id: int, give_up_turn: Callable[[], None] = lambda: None
) -> Outcome | None:
    """None if nothing was due, or another worker has it.

    `give_up_turn` is called before any wait that needs no processor.
    """
    held = claim(conversation_id)
    if held is None:
        return None
    work = _work_for(held)
    work.toolbox.before_waiting = give_up_turn
    result: Decision | Exception | None
    with structlog.contextvars.bound_contextvars(
        conversation_id=conversation_id, run_id=held.run.pk, request_id=held.run.request_id
    ):
        try:
            with held.renewed():
                result = _run(held, work, give_up_turn)
        except Overtaken:
            result = None
        except Exception as error:
            cause = failures.describe(error)
            log.warning("attempt_failed", attempt=held.run.attempt, cause=cause, exc_info=True)
            result = error
        outages.note_result(work, result, max(held.run.started_at, held.due_at))
        outcome = outlasting_a_restart(lambda: commit(held, work, result))
        log.info(
            "attempt_ended", outcome=outcome.value, model=held.run.model, steps=len(work.steps)
        )
    return outcome


def _work_for(held: Claim) -> Work:
    conversation = held.conversation
    chat = chat_of(conversation, held.run.through, in_the_queue=conversation.is_attended)
    # In the queue, it answers only from the documents.
    toolbox = (
        Toolbox()
        if conversation.is_attended
        else ConversationToolbox(
            conversation, held.lock_if_wanted, may_be_misread=chat.may_be_misread
        )
    )
    return Work(
        chat,
        Audience.of_agent(conversation.organization, conversation.site_id),
        priority=SEARCH_PRIORITY[Priority(conversation.priority)],
        conversation_id=conversation.pk,
        rerank=False if _is_backlogged(held) else None,
        toolbox=toolbox,
    )


def _run(held: Claim, work: Work, give_up_turn: Callable[[], None]) -> Decision | None:
    organization = held.conversation.organization
    seconds = organization.agent_timeout_ms / 1000
    if searches_remotely(organization):
        give_up_turn()
    started = time.monotonic()
    loop.search_ahead(work, seconds)
    seconds -= time.monotonic() - started
    silence_left = (held.due_at - timezone.now()).total_seconds()
    if silence_left > 0 or not organization.model_profile.runs_in_process:
        give_up_turn()
    time.sleep(max(0, silence_left))
    if not _is_still_wanted(held):
        return None
    if decision := decision_for_files(work):
        return decision
    work.shown_files = files_to_show(held.conversation, held.run.through)
    return loop.decide(work, seconds)


def _is_still_wanted(held: Claim) -> bool:
    """Saves a model request. Only the same check at commit, under the lock, is binding."""
    conversation = held.read_if_held()
    release_connection()
    if conversation is None or conversation.reply_due_at is None:
        return False
    return conversation.reply_due_at <= timezone.now() and not held.is_overtaken(conversation)


def _is_backlogged(held: Claim) -> bool:
    can_do_without = profile_of(held.run.model).judges_passages
    return timezone.now() - held.due_at > (BACKLOG_DELAY if can_do_without else LOCAL_BACKLOG_DELAY)
