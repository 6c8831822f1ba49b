from uuid import uuid4

from django.contrib.postgres.aggregates import StringAgg
from django.db import models
from django.db.models import F, Func, OuterRef, Q, Subquery, Value
from django.db.models.functions import NullIf

from inbox.models.message import Message
from tenants.models import TenantModel

IMAGE_TYPES = {"image/gif", "image/jpeg", "image/png", "image/webp"}
PDF = "application/pdf"
TEXT_BEARING_TYPES = {"image/jpeg", "image/png", "image/tiff", "image/webp", PDF}
SPEECH_TYPES = {
    *(f"audio/{name}" for name in ("aac", "amr", "mp4", "mpeg", "ogg", "x-flac", "x-wav")),
    # The first bytes of these are the same when they hold only sound.
    *(f"video/{name}" for name in ("3gpp", "mp4", "webm")),
}
LARGEST_DECORATION_BYTES = 30_000


class TextStatus(models.TextChoices):
    PENDING = "pending"
    READY = "ready"
    EMPTY = "empty"  # nobody speaks in it, or it shows no text
    UNCLEAR = "unclear"  # somebody speaks, but the words could not be made out
    TOO_LONG = "too_long"
    DAMAGED = "damaged"
    FAILED = "failed"


def folder_of(organization_id: int, conversation_id: int | str) -> str:
    """Deleting it also takes any file whose transaction never committed."""
    return f"attachments/{organization_id}/{conversation_id}"


def stored_name(attachment: "Attachment", filename: str) -> str:
    # The sender's name for the file may be personal data, or a path.
    return (
        f"{folder_of(attachment.organization_id, attachment.message.conversation_id)}/{uuid4().hex}"
    )


class Attachment(TenantModel):
    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    file = models.FileField(upload_to=stored_name)
    name = models.CharField(max_length=255)
    # From the file's own bytes, whatever the sender called it.
    content_type = models.CharField(max_length=100)
    size = models.PositiveIntegerField()
    # How a mail's HTML names a picture that it shows.
    content_id = models.CharField(max_length=255, blank=True, default="", db_default="")
    # What was heard or read in a customer's file. It comes after the message, if at all.
    text = models.TextField(null=True)  # noqa: DJ001 (null in the API too)
    text_status = models.CharField(
        max_length=8, choices=TextStatus, blank=True, default="", db_default=""
    )
    # A generative model looked at it, so its text is that model's account.
    was_seen = models.BooleanField(default=False, db_default=False)
    text_asked_at = models.DateTimeField(null=True)
    # When a worker may take it. While one has it, this is the end of its lease.
    text_due_at = models.DateTimeField(null=True)
    text_attempts = models.PositiveSmallIntegerField(default=0, db_default=0)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(
                fields=["text_due_at"],
                condition=Q(text_due_at__isnull=False),
                name="attachments_to_read",
            )
        ]

    @property
    def is_image(self) -> bool:
        return self.content_type in IMAGE_TYPES

    @property
    def is_decoration(self) -> bool:
        """Such as the logo in a mail's signature, which nobody need look at to answer."""
        return bool(self.content_id) and self.size <= LARGEST_DECORATION_BYTES

    @property
    def is_audio(self) -> bool:
        return self.content_type.startswith("audio/")

    @property
    def may_be_speech(self) -> bool:
        return self.content_type in SPEECH_TYPES

    @property
    def may_show_text(self) -> bool:
        return self.content_type in TEXT_BEARING_TYPES


def words_of_message() -> Func:
    """`Message.words`, for a query of messages."""
    heard = Attachment.objects.filter(message=OuterRef("id"), content_type__startswith="audio/")
    joined = heard.values("message").annotate(all=StringAgg("text", "\n", order_by="id"))
    parts = (
        NullIf(F("text"), Value(""), output_field=models.TextField()),
        Subquery(joined.order_by().values("all")),
    )
    return Func(Value("\n"), *parts, function="concat_ws", output_field=models.TextField())
