"""What the AI does to a conversation. The caller holds its lock and has checked its lease."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from audit.trail import AI, record
from inbox.actions import state
from inbox.models import (
    Activity,
    Author,
    Citation,
    Conversation,
    Draft,
    HandoffReason,
    Kind,
    Priority,
)
from inbox.notices import handoff_notice, position_notice
from inbox.outbox import publishing
from tenants.models import AgentMode


@dataclass(frozen=True)
class Handoff:
    reason: HandoffReason
    summary: str
    priority: Priority = Priority.NORMAL
    # The model's own words for the customer, in place of the default notice.
    text: str = ""
    # What the documents say of such a case. It is sent as an answer, before the notice.
    policy: str = ""
    citations: Sequence[Citation] = ()
    # A call that waits for a person's approval, as the conversation's `pending_action`.
    action: dict[str, Any] | None = None
    # The cause is an outage that has had its one alert.
    was_alerted: bool = False


@dataclass(frozen=True)
class Choice:
    label: str
    document_id: int | None


def answer(
    conversation: Conversation,
    text: str,
    citations: Sequence[Citation],
    *,
    through: int,
    run_id: int,
    choices: Sequence[Choice] = (),
) -> None:
    _say(conversation, text, citations, run_id, choices=_numbered(choices))
    if choices or citations:  # small talk changes nothing
        conversation.left_at_choices = bool(choices)
    state.release_lease(conversation)
    state.mark_answered(conversation, through)
    state.schedule_reply(conversation)
    state.save_and_announce(conversation)


def report(conversation: Conversation, text: str, *, through: int) -> None:
    """Tells the result of an action that a person approved, whoever has the conversation now."""
    _say(conversation, text, (), None)
    if through > conversation.answered_through:
        state.stop_ai(conversation)  # an attempt under way has not read this
        state.mark_answered(conversation, through)
        state.schedule_reply(conversation)


def propose(
    conversation: Conversation,
    text: str,
    citations: Sequence[Citation],
    *,
    run_id: int,
    choices: Sequence[Choice] = (),
) -> None:
    state.stop_ai(conversation)
    draft = Draft.objects.create(
        organization_id=conversation.organization_id,
        conversation=conversation,
        text=text,
        choices=_numbered(choices),
        run_id=run_id,
    )
    for citation in citations:
        citation.organization_id, citation.draft = draft.organization_id, draft
    Citation.objects.bulk_create(citations)
    conversation.has_draft = True
    conversation.failures = 0
    record("draft.proposed", conversation, actor=AI, run_id=run_id)
    state.save_and_announce(conversation)


def hand_off(conversation: Conversation, handoff: Handoff, *, run_id: int | None) -> None:
    state.call_the_team(conversation)
    conversation.handoff_reason = handoff.reason
    conversation.handoff_summary = handoff.summary
    conversation.handed_off_at = timezone.now()
    conversation.pending_action = handoff.action
    conversation.attended_through, conversation.was_told_position = (
        conversation.asked_through,
        False,
    )
    conversation.raise_priority(handoff.priority)

    # In draft mode, none of the model's words reach a customer unapproved.
    may_speak = conversation.organization.agent_mode == AgentMode.AUTO
    if handoff.policy and may_speak:
        _say(conversation, handoff.policy, handoff.citations, run_id, activity=Activity.HANDED_OFF)
    notice = handoff_notice(conversation, handoff.text if may_speak else "")
    _notify(conversation, notice)
    if handoff.reason == HandoffReason.AI_ERROR and not handoff.was_alerted:
        with translation.override(conversation.organization.language):
            alert = _("The AI failed, and this customer needs a person. %(summary)s")
        text = alert % {"summary": handoff.summary}
        state.add_message(
            conversation, Author.SYSTEM, text, kind=Kind.ALERT, private=True, run_id=run_id
        )
    else:
        state.add_activity(conversation, Activity.HANDED_OFF, run_id=run_id)
    publishing.conversation_handed_off(conversation)
    record("conversation.handed_off", conversation, actor=AI, reason=handoff.reason, run_id=run_id)
    state.save_and_announce(conversation)


def answer_in_the_queue(
    conversation: Conversation,
    text: str,
    citations: Sequence[Citation],
    *,
    through: int,
    run_id: int,
) -> None:
    """What was handed off goes on waiting, and a hand-back does not answer these again."""
    # A mail marked as part of the handoff is held back, and leaves in the notice that follows.
    is_part_of_notice = conversation.is_mail and not conversation.was_told_position
    activity = Activity.HANDED_OFF if is_part_of_notice else ""
    mark = {state.IN_THE_QUEUE: True}
    _say(conversation, text, citations, run_id, activity=activity, particulars=mark)
    answered = conversation.unanswered().filter(id__gt=conversation.attended_through or 0)
    answered.filter(id__lte=through).update(is_history=True)


def attend(conversation: Conversation, *, through: int) -> None:
    """Ends the AI's look at what a customer wrote while waiting for a person."""
    if not conversation.was_told_position:
        _notify(conversation, position_notice(conversation))
    conversation.attended_through, conversation.was_told_position = through, True
    state.release_lease(conversation)
    state.schedule_reply(conversation)
    state.save_and_announce(conversation)


def _notify(conversation: Conversation, notice: str) -> None:
    """After a hand-back, the AI takes what came before a decided handoff's notice as seen to."""
    was_decided = conversation.handoff_reason not in (HandoffReason.AI_ERROR, HandoffReason.LIMIT)
    activity = Activity.HANDED_OFF if was_decided else Activity.AI_GAVE_UP
    state.add_message(conversation, Author.SYSTEM, notice, kind=Kind.NOTICE, activity=activity)


def _say(
    conversation: Conversation,
    text: str,
    citations: Sequence[Citation],
    run_id: int | None,
    **fields: Any,
) -> None:
    message = state.add_message(
        conversation, Author.AI, text, citations=citations, run_id=run_id, **fields
    )
    record("message.answered", message, actor=AI, conversation_id=conversation.pk, run_id=run_id)


def _numbered(choices: Sequence[Choice]) -> list[dict[str, object]]:
    return [{"number": number, **asdict(choice)} for number, choice in enumerate(choices, 1)]
