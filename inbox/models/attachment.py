from uuid import uuid4

from django.db import models

from inbox.models.message import Message
from tenants.models import TenantModel

IMAGE_TYPES = {"image/gif", "image/jpeg", "image/png", "image/webp"}
LARGEST_DECORATION_BYTES = 30_000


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

    class Meta:
        ordering = ["id"]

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
