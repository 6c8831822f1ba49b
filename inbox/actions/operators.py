"""What operators do to a conversation, from the inbox or with a key."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import apply_changes, record
from inbox.access import teams_of
from inbox.actions import ratings, state
from inbox.actions.changing import changing, external_id_taken, require_seen
from inbox.actions.intake import repeated
from inbox.actions.quoting import quote_of
from inbox.actions.saved_replies import require_filled
from inbox.answers.titles import title_named_by
from inbox.attachments import Upload, check_message
from inbox.contacts.addresses import copies_in
from inbox.models import Activity, Author, Conversation, Draft, Message, Owner, Status
from inbox.outbox import publishing
from tenants.errors import Conflict
from tenants.models import AgentMode, Grant, ServiceKind
from tenants.outages.breaker import forget_failures

# With the draft's id, the external id of the message that it became. The inbox's page reads it too.
SENT_DRAFT_PREFIX = "balcao:draft:"


def post_message(
    grant: Grant,
    conversation_id: int,
    text: str,
    *,
    private: bool = False,
    external_id: str = "",
    files: Sequence[Upload] = (),
    seen: int | None = None,
    cc: Sequence[str] | None = None,
    in_reply_to: int | None = None,
) -> tuple[Message, bool]:
    """Returns the message and whether it is new. A public one takes the conversation over.

    It answers what the customer wrote up to the message `seen`, or else everything.
    `cc` replaces who gets a copy of this reply and of later ones.
    `in_reply_to` is a message to quote.
    """
    check_message(text, files)
    with changing(grant, conversation_id) as conversation:
        if first := repeated(grant.organization_id, Author.OPERATOR, external_id):
            if first.conversation_id != conversation.pk:
                raise external_id_taken()
            return first, False
        particulars = {} if in_reply_to is None else quote_of(conversation, in_reply_to)
        if not private:
            require_filled(grant, text)
            publishing.require_sendable(conversation, files)
            if cc is not None:
                conversation.cc = copies_in(cc)
            if conversation.cc:
                publishing.require_copies(conversation)
                particulars["cc"] = conversation.cc
            take_over_locked(conversation, grant)
            read = min(seen or conversation.asked_through, conversation.asked_through)
            state.mark_answered(conversation, max(read, conversation.answered_through))
        message = state.add_message(
            conversation,
            Author.OPERATOR,
            text,
            files=files,
            private=private,
            external_id=external_id,
            member=state.member_or_none(grant),
            particulars=particulars or None,
        )
        action = "message.noted" if private else "message.replied"
        record(action, message, actor=grant.actor, conversation_id=conversation.pk)
    return message, True


@transaction.atomic
def post_and_resolve(grant: Grant, conversation_id: int, text: str, **fields: Any) -> None:
    """A repeat resolves nothing, since the customer may have reopened it in between."""
    _message, is_new = post_message(grant, conversation_id, text, **fields)
    if is_new:
        resolve(grant, conversation_id, seen=fields.get("seen"))


def send_draft(grant: Grant, conversation_id: int, draft_id: int, text: str = "") -> Message:
    """Sends the AI's draft, as it is or edited. The AI keeps the conversation, to draft again."""
    return post_draft(grant, conversation_id, draft_id, text)[0]


def post_draft(
    grant: Grant, conversation_id: int, draft_id: int, text: str = ""
) -> tuple[Message, bool]:
    """`send_draft`, which also says whether the message is new. A repeat gives the first one."""
    external_id = f"{SENT_DRAFT_PREFIX}{draft_id}"
    with changing(grant, conversation_id) as conversation:
        draft = Draft.objects.filter(conversation=conversation, id=draft_id).first()
        if draft is None:
            first = conversation.messages.filter(external_id=external_id).first()
            if first and (
                text.split() == first.text.split() if text else first.author == Author.AI
            ):
                return first, False
            message = _("That draft is out of date: it was sent, or the conversation moved on.")
            raise Conflict("stale_draft", message, "draft_id")
        publishing.require_open_window(conversation)
        if title := title_named_by(draft, text or draft.text):
            message = _("“%(title)s” is not a public document. Take its title out of the draft.")
            raise Conflict("title_not_public", message % {"title": title}, "text")
        edited = bool(text) and text.split() != draft.text.split()
        if edited:
            require_filled(grant, text)
        sent = state.add_message(
            conversation,
            Author.OPERATOR if edited else Author.AI,
            text if edited else draft.text,
            member=state.member_or_none(grant),
            run_id=draft.run_id,
            choices=[] if edited else draft.choices,
            external_id=external_id,
            citations=list(draft.citations.all()),
        )
        conversation.person_replied_at = sent.created_at
        state.stop_ai(conversation)
        state.mark_answered(conversation, conversation.asked_through)
        record("draft.sent", sent, actor=grant.actor, edited=edited)
    return sent, True


def take_over(grant: Grant, conversation_id: int) -> None:
    with changing(grant, conversation_id) as conversation:
        member = state.member_or_none(grant)
        if member and member.pk != conversation.assignee_id:  # from a colleague too
            conversation.assignee = conversation.taken_over_at = None
        take_over_locked(conversation, grant)


def hand_back(grant: Grant, conversation_id: int) -> None:
    with changing(grant, conversation_id) as conversation:
        _hand_back(conversation, grant)


def hand_back_failed(grant: Grant) -> int:
    """After an outage: returns every conversation that the AI failed and nobody has taken."""
    failed = Conversation.objects.visible_to(grant).failed_and_untouched()
    if failed.exists():
        forget_failures(grant.organization_id, ServiceKind.MODEL)
    count = 0
    for conversation_id in failed.order_by("waiting_since").values_list("id", flat=True):
        with transaction.atomic():
            for conversation in failed.locked().filter(id=conversation_id):
                _hand_back(conversation, grant)
                state.save_and_announce(conversation)
                count += 1
    return count


def resolve(grant: Grant, conversation_id: int, *, seen: int | None = None) -> None:
    with changing(grant, conversation_id) as conversation:
        if conversation.status == Status.RESOLVED:
            return
        require_seen(conversation, seen)
        _set_status(conversation, Status.RESOLVED, grant)


def reopen(grant: Grant, conversation_id: int) -> None:
    update(grant, conversation_id, status=Status.OPEN)


def update(grant: Grant, conversation_id: int, *, status: str = "", priority: str = "") -> None:
    with changing(grant, conversation_id) as conversation:
        if priority and (changes := apply_changes(conversation, {"priority": priority})):
            record("conversation.prioritized", conversation, actor=grant.actor, changes=changes)
            if conversation.reply_due_at:
                state.schedule_reply(conversation)
        if status and status != conversation.status:
            was_resolved = conversation.status == Status.RESOLVED
            _set_status(conversation, Status(status), grant)
            if was_resolved and not conversation.contact.is_blocked_on(conversation.site_id):
                state.revive_questions(conversation)
                state.schedule_reply(conversation)


def take_over_locked(conversation: Conversation, grant: Grant) -> None:
    if conversation.status == Status.RESOLVED:
        _set_status(conversation, Status.OPEN, grant)
    if conversation.taken_over_at is None:
        conversation.taken_over_at = timezone.now()
        state.add_activity(conversation, Activity.TOOK_OVER, grant)
        record("conversation.taken_over", conversation, actor=grant.actor)
    state.give_to_people(conversation)
    if conversation.team_id is None and grant.team_limit:  # one that they have just started
        theirs = teams_of(grant).filter(id__in=grant.team_limit)  # a key may name deleted ones
        state.set_team(conversation, theirs.order_by("id").values_list("id", flat=True).first())
    if conversation.assignee_id is None and (member := state.member_or_none(grant)):
        state.set_assignee(conversation, member, grant)


def _hand_back(conversation: Conversation, grant: Grant) -> None:
    if conversation.owner == Owner.AI:
        return
    if conversation.is_team_only:
        raise Conflict("team_only", _("The AI does not speak in groups, or to a gateway itself."))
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
    if status == Status.RESOLVED:
        ratings.ask(conversation)
