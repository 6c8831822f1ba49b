from django.db import models
from django.utils import timezone

from tenants.models import TenantModel


class ChatSecret(TenantModel):
    """What an organization's website signs its logged-in customers into the chat with."""

    sealed_secret = models.TextField()  # encrypted with `tenants.lib.secrets`
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("organization", name="one_chat_secret")]
