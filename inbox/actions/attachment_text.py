"""A customer's file gains its text after the message is stored. `agents` does the reading."""

from django.db import transaction
from django.utils import timezone

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.models import Attachment, Conversation, Kind, Message
from inbox.models.attachment import TextStatus
from inbox.outbox import publishing
from tenants.lib.after_commit import enqueue
from tenants.models.settings import Transcriber

READ_TASK = "agents.tasks.read_attachment"


def ask_for_text(conversation: Conversation, message: Message) -> None:
    """For a customer's message that has just gained files, with the conversation locked."""
    hears = conversation.organization.agent_transcriber != Transcriber.OFF
    for attachment in message.attachments.filter(text_asked_at=None):
        is_wanted = hears if attachment.may_be_speech else attachment.may_show_text
        if is_wanted and not attachment.is_decoration:
            attachment.text_status = TextStatus.PENDING
            attachment.text_asked_at = attachment.text_due_at = timezone.now()
            attachment.save(update_fields=["text_status", "text_asked_at", "text_due_at"])
            enqueue(READ_TASK, attachment.may_be_speech)


@transaction.atomic
def store_text(attachment: Attachment) -> None:
    """Saves what was read, unless the file was erased or another worker took it meanwhile."""
    conversation = Conversation.objects.locked().filter(messages=attachment.message_id).first()
    ours = Attachment.objects.filter(
        id=attachment.pk, text_attempts=attachment.text_attempts, text_due_at__isnull=False
    )
    masked = attachment.text and attachment.organization.without_cards(attachment.text)
    if masked != attachment.text:  # and the picture of a card is not shown to a model again
        attachment.text, attachment.was_seen = masked, False
    names = ("text", "text_status", "was_seen", "content_type")
    values = {name: getattr(attachment, name) for name in names}
    if conversation is None or not ours.update(text_due_at=None, **values):
        return
    message = conversation.messages.get(id=attachment.message_id)
    message.changed_at = timezone.now()
    message.save(update_fields=["changed_at"])
    if attachment.is_audio and attachment.text:
        _take_as_written(conversation, message)
    if conversation.reply_due_at and not conversation.lease_token:
        _resume_reply(conversation)
    publishing.message_updated(conversation, message)
    details = {"conversation_id": conversation.pk, "status": attachment.text_status}
    record("message.file_read", message, actor=SYSTEM, **details)
    state.save_and_announce(conversation)


def _take_as_written(conversation: Conversation, message: Message) -> None:
    later = conversation.messages.filter(kind=Kind.TEXT, private=False, id__gt=message.pk)
    if not later.exists():
        conversation.preview = state.preview_of(message.words)
    if not message.is_history and not conversation.resolved_at and not conversation.archived_at:
        conversation.news.transcribed = message


def _resume_reply(conversation: Conversation) -> None:
    """It may have been put off for this file. If so it is due now, and not overdue."""
    assert conversation.reply_due_at
    usual = min(conversation.end_of_silence(), conversation.latest_reply_time())
    conversation.reply_due_at = min(conversation.reply_due_at, max(usual, timezone.now()))
    state.wake_agent(conversation)
