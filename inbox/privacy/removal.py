"""Removing one message, note or file for good, and the copies of its words."""

from collections.abc import Sequence

from django.db import connection
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import record
from inbox.access import attachment_for
from inbox.actions import state
from inbox.actions.changing import changing
from inbox.models import (
    Activity,
    Attachment,
    Author,
    Conversation,
    Kind,
    Mail,
    Message,
    Owner,
    UnseenReply,
)
from inbox.outbox import publishing
from inbox.privacy import copies
from inbox.privacy.deletion import atomic_despite_deadlocks
from tenants.errors import Conflict, NotFound
from tenants.models import Grant

# With `conversation`, `message` and `words`: the texts that are about to go. The conversation is
# locked. A receiver may refuse, by raising `Conflict`.
words_removed = Signal()
# These say what kind of message it was, and hold none of its words.
PARTICULARS_KEPT = {
    *("author", "code", "problem", "is_automatic", "is_echo", "is_imported", "is_opening"),
    state.IN_THE_QUEUE,
}


@atomic_despite_deadlocks
def remove_message(grant: Grant, conversation_id: int, message_id: int) -> None:
    with changing(grant, conversation_id) as conversation:
        message = conversation.messages.filter(id=message_id).first()
        if message is None:
            raise NotFound
        if message.kind not in (Kind.TEXT, Kind.NOTICE):
            raise Conflict("not_removable", _("Only a message or a note can be removed."))
        if not message.is_removed:
            files = list(message.attachments.all())
            _remove(conversation, message, files, is_whole=True)
            state.add_activity(conversation, Activity.MESSAGE_REMOVED, grant)
            record("message.removed", message, actor=grant.actor, conversation_id=conversation.pk)
            _delete_from_storage(files)


@atomic_despite_deadlocks
def remove_file(grant: Grant, attachment_id: int) -> None:
    """A message that has nothing else is removed with it."""
    with changing(grant, attachment_for(grant, attachment_id).message.conversation_id) as locked:
        file = attachment_for(grant, attachment_id)  # unless someone else was quicker
        message = locked.messages.get(id=file.message_id)
        has_more = message.text or message.quoted or message.attachments.count() > 1
        _remove(locked, message, [file], is_whole=not has_more)
        state.add_activity(locked, Activity.FILE_REMOVED, grant)
        details = {"conversation_id": locked.pk, "attachment_id": attachment_id}
        record("message.file_removed", message, actor=grant.actor, **details)
        _delete_from_storage([file])


def _remove(
    conversation: Conversation, message: Message, files: Sequence[Attachment], *, is_whole: bool
) -> None:
    if conversation.legal_hold:
        why = _("This conversation is on legal hold, so nothing in it can be removed.")
        raise Conflict("legal_hold", why)
    words = [each for file in files for each in (file.name, file.text or "")]
    words += [message.text, message.subject] if is_whole else []
    if not message.private:  # a note is read by no model, and quoted nowhere
        words_removed.send(Message, conversation=conversation, message=message, words=words)
        copies.forget(conversation, message, words)
    Attachment.objects.filter(id__in=[file.pk for file in files]).delete()
    parts = message.dispatches.filter(webhook=None)
    if is_whole:
        _empty(conversation, message)
    else:
        parts = parts.filter(payload__attachment_id=files[0].pk)
    parts.update(payload={}, details="")  # one that has not left yet now never will
    message.changed_at = timezone.now()
    message.save()
    publishing.message_updated(conversation, message)
    if not message.private:
        _preview_again(conversation)
        _read_again(conversation)


def _empty(conversation: Conversation, message: Message) -> None:
    if message.subject:
        copies.forget_subject(conversation, message.subject)
    if conversation.page == message.page:
        conversation.page = None
    kept = message.particulars or {}
    message.particulars = {name: kept[name] for name in PARTICULARS_KEPT & kept.keys()}
    message.text, message.quoted, message.choices, message.is_removed = "", "", [], True
    message.is_history |= message.author == Author.CUSTOMER
    message.citations.all().delete()
    message.arrivals.all().delete()  # or its file would still come
    Mail.objects.filter(message=message).update(html="")
    UnseenReply.objects.filter(message=message).delete()


def _preview_again(conversation: Conversation) -> None:
    shown = conversation.messages.filter(kind=Kind.TEXT, private=False, activity="")
    last = shown.filter(is_removed=False).order_by("sent_at", "id").last()
    names = (file.name for file in last.attachments.all()) if last else ()
    conversation.preview = state.preview_of((last and last.words) or ", ".join(names))


def _read_again(conversation: Conversation) -> None:
    """A reply that is being written, or waits as a draft, may repeat what was removed."""
    state.release_lease(conversation)
    state.discard_draft(conversation)
    if conversation.has_unanswered and not conversation.unanswered().exists():
        # Nothing is left for the AI to answer, but the customer is still waiting.
        waiting_since = conversation.waiting_since
        state.mark_answered(conversation, conversation.asked_through)
        conversation.waiting_since = waiting_since
        if conversation.owner == Owner.AI:
            state.call_the_team(conversation)
    if (seen := conversation.attended_through) is not None:
        is_caught_up = not conversation.unanswered().filter(id__gt=seen).exists()
        conversation.attended_through = conversation.asked_through if is_caught_up else seen
    state.schedule_reply(conversation)


def _delete_from_storage(files: Sequence[Attachment]) -> None:
    """Last before the commit. If that is killed, the rows remain and can be removed again."""
    connection.check_constraints()
    for attachment in files:
        attachment.file.delete(save=False)
