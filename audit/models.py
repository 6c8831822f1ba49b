from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Event(models.Model):
    """Who did what. It holds ids and settings, never a person's words or details."""

    organization = models.ForeignKey("tenants.Organization", models.CASCADE, db_index=False)
    action = models.CharField(max_length=60)
    actor_kind = models.CharField(max_length=10)
    actor_id = models.BigIntegerField(null=True)
    target_type = models.CharField(max_length=60)
    target_id = models.BigIntegerField()
    data = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    request_id = models.CharField(max_length=36, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("audit event")
        verbose_name_plural = _("audit trail")
        indexes = [
            models.Index(fields=["organization", "created_at"]),
            models.Index(
                fields=["organization", "created_at"],
                condition=models.Q(action="conversation.handed_off"),
                include=["target_id", "data"],  # so that the dashboard reads no row
                name="handoff_reasons",
            ),
        ]


class AIInteraction(models.Model):
    """One use of retrieval or of a model, with its measurements in `context`."""

    RAG_QUERY = "rag_query"

    organization = models.ForeignKey("tenants.Organization", models.CASCADE, db_index=False)
    conversation = models.ForeignKey("inbox.Conversation", models.CASCADE, null=True)
    type = models.CharField(max_length=30)
    query = models.TextField()
    context = models.JSONField(default=dict)
    request_id = models.CharField(max_length=36, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "ai_interactions"
        indexes = [models.Index(fields=["organization", "type", "created_at"])]
