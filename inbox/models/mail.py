from django.db import models

from inbox.models.conversation import Conversation
from inbox.models.message import Message
from tenants.models import TenantModel


class Mail(TenantModel):
    """What a customer's e-mail has beyond its message: its place in a thread, and its HTML."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="mails")
    message = models.OneToOneField(Message, models.CASCADE, related_name="mail")
    # Its Message-ID and References headers. The first may be absent, or reused.
    internet_id = models.TextField(blank=True)
    references = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    sender = models.TextField(blank=True)  # its From, which may not be who gets the reply
    is_vouched = models.BooleanField(default=False, db_default=False)  # by the receiving server
    html = models.TextField(blank=True)  # as it came, and so never shown as it is

    class Meta:
        indexes = [models.Index(fields=["organization", "internet_id"])]
