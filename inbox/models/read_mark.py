from django.db import models

from inbox.models.conversation import Conversation
from tenants.models import Member, TenantModel


class ReadMark(TenantModel):
    """How far one operator has read one conversation."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    through = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("conversation", "member", name="one_read_mark")]
