from django.db import models

from inbox.models.conversation import Conversation
from inbox.models.message import Message
from tenants.models import TenantModel


class UnseenReply(TenantModel):
    """A reply that waits to be mailed to a chat visitor. Seeing or mailing it deletes the row."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="unseen_replies")
    message = models.OneToOneField(Message, models.CASCADE, related_name="+")
    # While a worker has it, this is when that worker is taken for dead.
    due_at = models.DateTimeField(db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Set just before the mail is handed to the server, so that it is never handed over again.
    may_have_left = models.BooleanField(default=False)
