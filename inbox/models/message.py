from typing import Self

from django.db import models
from django.db.models import Prefetch, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models.conversation import Conversation
from tenants.models import Grant, Member, Role, TenantModel

MAX_TEXT_LENGTH = 16_000


class Author(models.TextChoices):
    CUSTOMER = "customer"
    AI = "ai"
    OPERATOR = "operator"
    SYSTEM = "system"


class Kind(models.TextChoices):
    TEXT = "text"
    NOTICE = "notice"  # tells the customer about a handoff
    ACTIVITY = "activity"
    ALERT = "alert"


class Activity(models.TextChoices):
    HANDED_OFF = "handed_off", _("Handed off to the team")
    AI_GAVE_UP = "ai_gave_up", _("The AI failed")
    TOOK_OVER = "took_over", _("Taken over")
    HANDED_BACK = "handed_back", _("Handed back to the AI")
    AI_OFF = "ai_off", _("Sent to the team, because the AI is off")
    RESOLVED = "resolved", _("Marked as resolved")
    REOPENED = "reopened", _("Reopened")
    SNOOZED = "snoozed", _("Set aside until the customer writes")


class MessageQuerySet(models.QuerySet["Message"]):
    def readable_by(self, grant: Grant) -> Self:
        readable = self if grant.has_role(Role.OPERATOR) else self.filter(private=False)
        return readable.prefetch_related(Prefetch("citations", Citation.objects.visible_to(grant)))


class Message(TenantModel):
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="messages", db_index=False
    )
    author = models.CharField(max_length=8, choices=Author)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.TEXT.value)
    # Lets each operator read an activity line in their own language.
    activity = models.CharField(max_length=20, choices=Activity, blank=True)
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+", db_index=False)
    text = models.TextField(blank=True)
    private = models.BooleanField(default=False)
    # Imported long after it was sent: kept, and never answered by the AI.
    is_history = models.BooleanField(default=False)
    external_id = models.CharField(max_length=255, blank=True)
    # The agent's run behind it. Not a foreign key, since the inbox knows nothing of runs.
    run_id = models.BigIntegerField(null=True)
    sent_at = models.DateTimeField()
    created_at = models.DateTimeField(default=timezone.now)

    objects = MessageQuerySet.as_manager()

    class Meta:
        constraints = [
            # By author too, so that a customer's id can never swallow or reveal an operator's note.
            models.UniqueConstraint(
                fields=["organization", "external_id", "author"],
                condition=~Q(external_id=""),
                name="one_message_per_external_id",
            )
        ]
        indexes = [models.Index(fields=["conversation", "id"])]


class Draft(TenantModel):
    """A reply by the AI that waits for an operator."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="draft")
    text = models.TextField()
    run_id = models.BigIntegerField(null=True)


class CitationQuerySet(models.QuerySet["Citation"]):
    def visible_to(self, grant: Grant) -> Self:
        present = Q(document__classification__in=grant.classifications)
        if grant.site_ids is not None:
            present &= Q(document__site=None) | Q(document__site__in=grant.site_ids)
        return self.filter(
            present | Q(document=None), classification__in=grant.classifications
        ).order_by("id")


class Citation(TenantModel):
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="citations")
    draft = models.ForeignKey(Draft, models.CASCADE, null=True, related_name="citations")
    document = models.ForeignKey("retrieval.Document", models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=300)
    section = models.TextField(blank=True)
    page = models.PositiveIntegerField(null=True)
    passage = models.TextField()
    # As it was when cited. A viewer needs both this one and the document's present one.
    classification = models.CharField(max_length=12)

    objects = CitationQuerySet.as_manager()

    @property
    def snippet(self) -> str:
        return self.passage if self.document_id else ""
