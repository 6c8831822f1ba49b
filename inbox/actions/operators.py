"""What operators do to a conversation, from the inbox or with a key."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import apply_changes, record
from inbox.access import lock_for
from inbox.actions import state
from inbox.actions.intake import repeated
from inbox.attachments import Upload
from inbox.models import Activity, Author, Conversation, Draft, Message, Owner, Status
from inbox.outbox import publishing
from tenants.errors import Conflict
from tenants.models import AgentMode, Grant


def post_message(
    grant: Grant,
    conversation_id: int,
    text: str,
    *,
    private: bool = False,
    external_id: str = "",
    files: Sequence[Upload] = (),
) -> tuple[Message, bool]:
    """Returns the message and whether it is new. A public one takes the conversation over."""
    with changing(grant, conversation_id) as conversation:
        if first := repeated(grant.organization_id, Author.OPERATOR, external_id):
            if first.conversation_id != conversation.pk:
                raise _external_id_taken()
            return first, False
        if not private:
            publishing.require_open_window(conversation)
            take_over_locked(conversation, grant)
            state.mark_answered(conversation, conversation.asked_through)
        message = state.add_message(
            conversation,
            Author.OPERATOR,
            text,
            files=files,
            private=private,
            external_id=external_id,
            member=state.member_or_none(grant),
        )
        action = "message.noted" if private else "message.replied"
        record(action, message, actor=grant.actor, conversation_id=conversation.pk)
    return message, True


def send_draft(grant: Grant, conversation_id: int, draft_id: int, text: str = "") -> Message:
    """Sends the AI's draft, as it is or edited. The AI keeps the conversation, to draft again."""
    with changing(grant, conversation_id) as conversation:
        draft = Draft.objects.filter(conversation=conversation, id=draft_id).first()
        if draft is None:
            message = _("That draft is out of date: it was sent, or the conversation moved on.")
            raise Conflict("stale_draft", message, "draft_id")
        publishing.require_open_window(conversation)
        edited = bool(text) and text.split() != draft.text.split()
        sent = state.add_message(
            conversation,
            Author.OPERATOR if edited else Author.AI,
            text if edited else draft.text,
            member=state.member_or_none(grant),
            run_id=draft.run_id,
        )
        draft.citations.update(draft=None, message=sent)
        state.stop_ai(conversation)
        state.mark_answered(conversation, conversation.asked_through)
        record("draft.sent", sent, actor=grant.actor, edited=edited)
    return sent


def take_over(grant: Grant, conversation_id: int) -> None:
    with changing(grant, conversation_id) as conversation:
        take_over_locked(conversation, grant)
        conversation.assignee = state.member_or_none(grant) or conversation.assignee


def hand_back(grant: Grant, conversation_id: int) -> None:
    with changing(grant, conversation_id) as conversation:
        _hand_back(conversation, grant)


def hand_back_failed(grant: Grant) -> int:
    """After an outage: returns every conversation that the AI failed and nobody has taken."""
    failed = Conversation.objects.visible_to(grant).failed_and_untouched()
    count = 0
    for conversation_id in failed.order_by("waiting_since").values_list("id", flat=True):
        with transaction.atomic():
            for conversation in failed.locked().filter(id=conversation_id):
                _hand_back(conversation, grant)
                state.save_and_announce(conversation)
                count += 1
    return count


def resolve(grant: Grant, conversation_id: int) -> None:
    update(grant, conversation_id, status=Status.RESOLVED)


def reopen(grant: Grant, conversation_id: int) -> None:
    update(grant, conversation_id, status=Status.OPEN)


def update(grant: Grant, conversation_id: int, *, status: str = "", priority: str = "") -> None:
    with changing(grant, conversation_id) as conversation:
        if priority and (changes := apply_changes(conversation, {"priority": priority})):
            record("conversation.prioritized", conversation, actor=grant.actor, changes=changes)
            if conversation.reply_due_at:
                state.schedule_reply(conversation)
        if status and status != conversation.status:
            _set_status(conversation, Status(status), grant)


@contextmanager
def changing(grant: Grant, conversation_id: int) -> Iterator[Conversation]:
    try:
        with transaction.atomic():
            conversation = lock_for(grant, conversation_id)
            yield conversation
            state.save_and_announce(conversation)
    except IntegrityError as error:
        if "one_message_per_external_id" in str(error):
            raise _external_id_taken() from error
        if "one_unresolved_conversation" in str(error):
            message = _("This customer has a newer conversation. Continue in that one.")
            raise Conflict("newer_conversation", message) from error
        raise


def _external_id_taken() -> Conflict:
    message = _("This external_id belongs to a message in another conversation.")
    return Conflict("external_id_taken", message, "external_id")


def take_over_locked(conversation: Conversation, grant: Grant) -> None:
    if conversation.status == Status.RESOLVED:
        _set_status(conversation, Status.OPEN, grant)
    if conversation.taken_over_at is None:
        conversation.taken_over_at = timezone.now()
        state.add_activity(conversation, Activity.TOOK_OVER, grant)
        record("conversation.taken_over", conversation, actor=grant.actor)
    state.give_to_people(conversation)
    conversation.assignee = conversation.assignee or state.member_or_none(grant)


def _hand_back(conversation: Conversation, grant: Grant) -> None:
    if conversation.owner == Owner.AI:
        return
    if conversation.organization.agent_mode == AgentMode.OFF:
        raise Conflict("agent_off", _("The AI is off. An admin can turn it on in the settings."))
    state.give_to_ai(conversation)
    state.schedule_reply(conversation)
    state.add_activity(conversation, Activity.HANDED_BACK, grant)
    record("conversation.handed_back", conversation, actor=grant.actor)


def _set_status(conversation: Conversation, status: Status, grant: Grant) -> None:
    activity = {
        Status.OPEN: Activity.REOPENED,
        Status.SNOOZED: Activity.SNOOZED,
        Status.RESOLVED: Activity.RESOLVED,
    }[status]
    if status == Status.RESOLVED:
        state.set_resolved(conversation)
    else:
        state.set_open(conversation)
        conversation.status = status
    state.add_activity(conversation, activity, grant)
    record(f"conversation.{activity.value}", conversation, actor=grant.actor)
