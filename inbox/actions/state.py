"""The small changes to a conversation that actions are made of.

An action locks the conversation, calls some of these, and ends with `save_and_announce`. Until
then the conversation has changed only in memory, though new messages are inserted at once.

Two message ids say whether a customer is waiting: `asked_through` is their newest message that
wants an answer, and `answered_through` is the last one that has been dealt with.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Max
from django.utils import timezone, translation

from inbox import signals
from inbox.access import colleagues_on
from inbox.actions import unseen
from inbox.attachments import Upload, attach
from inbox.live.events import announce
from inbox.models import Activity, Author, Conversation, Draft, Kind, Message, Owner, Status
from inbox.outbox import publishing
from tenants.lib.after_commit import enqueue
from tenants.models import Grant, Member

REPLY_TASK = "agents.tasks.reply"
# The reply task starts this long before the reply is due, so that its search is done by then.
HEAD_START = timedelta(seconds=1)
# Celery keeps a delayed task in a worker's memory. So a reply that is further off than this gets
# no task yet, and `agents.tasks.sweep_replies` sends one when it draws near.
DISTANT = timedelta(seconds=15)
PREVIEW_LENGTH = 140
MILLISECOND = timedelta(milliseconds=1)
# Marks an answer that the AI gave while an earlier question waited for a person.
IN_THE_QUEUE = "is_in_the_queue"


def add_message(
    conversation: Conversation,
    author: Author,
    text: str,
    *,
    files: Sequence[Upload] = (),
    **fields: Any,
) -> Message:
    """Every message is made here. A public one is also queued for its channel and for webhooks."""
    fields.setdefault("sent_at", timezone.now())
    text = conversation.organization.without_cards(text)
    fields["quoted"] = conversation.organization.without_cards(fields.get("quoted", ""))
    message = Message.objects.create(
        organization_id=conversation.organization_id,
        conversation=conversation,
        author=author.value,
        text=text,
        **fields,
    )
    attachments = attach(message, files)
    if message.kind == Kind.TEXT and message.sent_at >= conversation.last_message_at:
        conversation.last_message_at = message.sent_at
        if not message.private and not message.activity:
            shown = text or ", ".join(attachment.name for attachment in attachments)
            conversation.preview = preview_of(shown)
    if message.is_an_answer:
        _note_first_response(conversation, message)
        if author == Author.OPERATOR and not message.is_automatic:
            conversation.person_replied_at = message.created_at
            _note_handoff_response(conversation, message)
    publishing.message_created(conversation, message)
    unseen.note_reply(conversation, message)
    signals.message_added.send(Conversation, conversation=conversation, message=message)
    return message


def preview_of(text: str) -> str:
    return " ".join(text[: PREVIEW_LENGTH * 2].split())[:PREVIEW_LENGTH]


def _note_first_response(conversation: Conversation, response: Message) -> None:
    if conversation.first_responder:
        return
    asked = conversation.messages.filter(author=Author.CUSTOMER, is_history=False).order_by("id")
    if asked_at := asked.values_list("created_at", flat=True).first():
        conversation.first_responder = response.author
        conversation.first_response_ms = (response.created_at - asked_at) // MILLISECOND


def _note_handoff_response(conversation: Conversation, response: Message) -> None:
    since = conversation.handed_off_at if conversation.handoff_reason else None
    if since and conversation.handoff_response_ms is None:
        conversation.handoff_response_ms = (response.created_at - since) // MILLISECOND


def add_activity(
    conversation: Conversation,
    activity: Activity,
    by: Grant | None = None,
    *,
    detail: Any = "",
    **fields: Any,
) -> None:
    """A private line in the thread that says what happened, such as "Taken over"."""
    with translation.override(conversation.organization.language):
        text = f"{activity.label}: {detail}" if detail else str(activity.label)
    fields |= {"kind": Kind.ACTIVITY, "activity": activity, "member": member_or_none(by)}
    add_message(conversation, Author.SYSTEM, text, private=True, **fields)


def member_or_none(grant: Grant | None) -> Member | None:
    return grant if isinstance(grant, Member) else None


def mark_answered(conversation: Conversation, through: int) -> None:
    """Customer messages up to that id are dealt with. A later one goes on waiting."""
    conversation.answered_through = through
    conversation.failures = 0
    waiting = conversation.unanswered().first() if conversation.has_unanswered else None
    conversation.waiting_since = waiting.created_at if waiting else None
    if waiting is None:  # any later one was answered in the queue
        conversation.answered_through = max(through, conversation.asked_through)


def revive_questions(conversation: Conversation) -> None:
    """Undoes what resolving or blocking did: a question that nobody replied to is waiting again."""
    public = conversation.messages.filter(private=False, kind=Kind.TEXT, is_history=False)
    answers = public.exclude(author=Author.CUSTOMER).filter(activity="")
    answers = answers.exclude(particulars__has_key=IN_THE_QUEUE)
    last_answer = answers.aggregate(id=Max("id", default=0))["id"]
    if conversation.asked_through > last_answer:
        mark_answered(conversation, last_answer)
        conversation.last_asked_at = conversation.last_asked_at or conversation.waiting_since


def schedule_reply(conversation: Conversation) -> None:
    """The reply is due once the customer falls silent, or has waited the longest allowed."""
    if not conversation.is_due_to_the_ai:
        conversation.reply_due_at = None
        return
    conversation.reply_due_at = min(conversation.end_of_silence(), conversation.latest_reply_time())
    wake_agent(conversation)


def wake_agent(conversation: Conversation) -> None:
    assert conversation.reply_due_at
    if conversation.reply_due_at - timezone.now() <= DISTANT:
        early = conversation.reply_due_at - HEAD_START
        enqueue(REPLY_TASK, conversation.organization_id, conversation.pk, at=early)


def release_lease(conversation: Conversation) -> None:
    """A worker that is still writing a reply will find its lease gone, and post nothing."""
    conversation.lease_token = conversation.lease_expires_at = None


def discard_draft(conversation: Conversation) -> None:
    if conversation.has_draft:
        Draft.objects.filter(conversation=conversation).delete()
        conversation.has_draft = False


def stop_ai(conversation: Conversation) -> None:
    release_lease(conversation)
    discard_draft(conversation)
    conversation.reply_due_at = conversation.attended_through = None


def give_to_people(conversation: Conversation) -> None:
    stop_ai(conversation)
    conversation.news.was_passed_to_people |= conversation.owner == Owner.AI
    conversation.owner = Owner.HUMAN
    set_open(conversation)


def give_to_ai(conversation: Conversation) -> None:
    release_lease(conversation)
    conversation.owner = Owner.HUMAN if conversation.is_team_only else Owner.AI
    conversation.handoff_reason = conversation.handoff_summary = ""
    let_go(conversation)
    conversation.taken_over_at = conversation.pending_action = conversation.attended_through = None
    conversation.failures = 0
    # With no open question, what waited was a job for the team, such as a failed delivery.
    if not conversation.has_unanswered:
        conversation.waiting_since = None


def call_the_team(conversation: Conversation) -> None:
    """Puts it in the queue of those that need a person, even if no question is open."""
    give_to_people(conversation)
    conversation.waiting_since = conversation.waiting_since or timezone.now()


def set_open(conversation: Conversation) -> None:
    if conversation.status == Status.RESOLVED:
        # Resolved conversations keep the name of someone who has since left.
        drop_assignee_without_access(conversation)
    conversation.status = Status.OPEN
    conversation.resolved_at = conversation.snoozed_until = None


def set_resolved(conversation: Conversation) -> None:
    conversation.status = Status.RESOLVED
    conversation.resolved_at = timezone.now()
    conversation.snoozed_until = conversation.pending_action = None
    stop_ai(conversation)
    mark_answered(conversation, conversation.asked_through)
    publishing.conversation_resolved(conversation)
    signals.conversation_resolved.send(Conversation, conversation=conversation)


def set_assignee(conversation: Conversation, member: Member, by: Grant | None = None) -> None:
    conversation.assignee, conversation.passed_on_by = member, None
    if by:  # a person's choice outranks a rule's
        conversation.wanted_assignee = None
    signals.conversation_assigned.send(
        Conversation, conversation=conversation, member=member, by=by
    )


def let_go(conversation: Conversation) -> None:
    """Its assignee's work is over. Routing remembers them, for when the customer is back."""
    conversation.last_assignee_id = conversation.assignee_id or conversation.last_assignee_id
    conversation.assignee = conversation.wanted_assignee = conversation.passed_on_by = None


def drop_assignee_without_access(conversation: Conversation) -> None:
    assignee_id = conversation.assignee_id
    if assignee_id and not colleagues_on(conversation).filter(id=assignee_id).exists():
        conversation.assignee = None


def set_team(conversation: Conversation, team_id: int | None) -> None:
    news = conversation.news
    news.former_team_id = news.former_team_id or conversation.team_id
    conversation.team_id = team_id


def columns_of(conversation: Conversation) -> dict[str, Any]:
    return {name: value for name, value in vars(conversation).items() if not name.startswith("_")}


def save_and_announce(conversation: Conversation, as_stored: dict[str, Any] | None = None) -> None:
    """Saves it, and tells open pages after the commit.

    `as_stored` is `columns_of` the row as it was read. With it, only what changed is written.
    """
    signals.conversation_changing.send(Conversation, conversation=conversation)
    conversation.team_took_part |= conversation.is_with_the_team
    if as_stored is None:
        conversation.save()
    else:
        changed = [name for name, was in as_stored.items() if getattr(conversation, name) != was]
        conversation.save(update_fields=[*changed, "updated_at"])
    announce(conversation)
    conversation.forget_news()
