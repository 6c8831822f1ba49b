from django.db import models

from inbox.models.conversation import Conversation
from tenants.models import TenantModel


class ImportMark(TenantModel):
    """Says that another system's record was imported, and holds nothing of a person but its number.

    It outlives what it marks, so that the next import does not undo an erasure.
    """

    key = models.CharField(max_length=255)
    conversation = models.ForeignKey(Conversation, models.SET_NULL, null=True, related_name="+")
    # The record as it was last read, which tells a change there from a change here.
    state = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint("organization", "key", name="one_mark_per_key")]
