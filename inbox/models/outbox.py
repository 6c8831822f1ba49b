import uuid
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models.channel import ChannelAccount
from inbox.models.conversation import Conversation
from inbox.models.message import Delivery, Message
from tenants.models import Grant, TenantModel


class EventType(models.TextChoices):
    MESSAGE_CREATED = "message.created", _("A public message was written")
    HANDED_OFF = "conversation.handed_off", _("A conversation was handed off to the team")
    RESOLVED = "conversation.resolved", _("A conversation was resolved")
    SLA_BREACHED = "conversation.sla_breached", _("A response target was missed")


# Nobody subscribes to it apart: it goes to whoever is told of new messages.
MESSAGE_UPDATED = "message.updated"


class WebhookQuerySet(models.QuerySet["Webhook"]):
    def visible_to(self, grant: Grant) -> Self:
        """Those that reach no further than the grant, which could point them at itself."""
        visible = self.filter(
            organization_id=grant.organization_id,
            removed_at=None,
            classifications__contained_by=grant.classifications,
        )
        if grant.site_ids is None:
            return visible
        return visible.filter(site_ids__contained_by=grant.site_ids)


class Webhook(TenantModel):
    url = models.CharField("URL", max_length=2000)
    events = ArrayField(models.CharField(max_length=30, choices=EventType))
    sealed_secret = models.TextField()  # encrypted with `tenants.lib.secrets`
    # For a day after the secret is replaced, requests are signed with the old one too.
    former_secret = models.TextField(blank=True, default="", db_default="")
    former_secret_until = models.DateTimeField(null=True)
    # As on a key: null means every site, and without `public` it gets no citations.
    site_ids = ArrayField(models.BigIntegerField(), null=True)
    classifications = ArrayField(models.CharField(max_length=12))
    is_active = models.BooleanField(_("active"), default=True)
    created_at = models.DateTimeField(default=timezone.now)
    # The sweep deletes it later, since a message being stored now may still refer to it.
    removed_at = models.DateTimeField(null=True)

    objects = WebhookQuerySet.as_manager()

    class Meta:
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")

    def __str__(self) -> str:
        return self.url

    def covers_site(self, site_id: int) -> bool:
        return self.site_ids is None or site_id in self.site_ids


class Dispatch(TenantModel):
    """One request in the outbox: an event for a webhook, or part of a message for a customer."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="dispatches", db_index=False
    )
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="dispatches")
    webhook = models.ForeignKey(
        Webhook, models.CASCADE, null=True, related_name="dispatches", db_index=False
    )
    account = models.ForeignKey(
        ChannelAccount, models.CASCADE, null=True, related_name="+", db_index=False
    )
    event = models.CharField(_("event"), max_length=30, blank=True)
    payload = models.JSONField(default=dict)
    # How the other side knows it: the webhook-id, or what a status quotes back.
    reference = models.UUIDField(default=uuid.uuid4, unique=True)
    external_id = models.CharField(max_length=255, blank=True)
    # The references and external ids of attempts before an operator sent it again.
    earlier_ids = ArrayField(models.TextField(), default=list, db_default=[])
    # Statuses that named only an id which the request had not yet returned.
    early_receipts = models.JSONField(default=list)

    status = models.CharField(
        _("status"), max_length=9, choices=Delivery, default=Delivery.PENDING.value
    )
    # Only the first in its queue has one. While claimed, it is when the worker counts as dead.
    due_at = models.DateTimeField(null=True)
    is_claimed = models.BooleanField(default=False)
    attempts = models.PositiveIntegerField(_("attempts"), default=0)
    attempted_at = models.DateTimeField(_("last attempt"), null=True)
    problem = models.CharField(max_length=20, blank=True)
    code = models.IntegerField(null=True)  # the HTTP status, or the provider's error code
    details = models.TextField(blank=True, default="", db_default="")  # the provider's own words
    alert_at = models.DateTimeField(null=True)
    queued_at = models.DateTimeField(default=timezone.now)  # a resend starts it again
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("delivery")
        verbose_name_plural = _("deliveries")
        constraints = [
            models.CheckConstraint(
                condition=Q(webhook=None) ^ Q(account=None), name="one_destination"
            )
        ]
        indexes = [
            models.Index(fields=["conversation", "id"]),
            models.Index(fields=["webhook", "id"]),
            models.Index(
                fields=["webhook", "account", "due_at"],
                condition=Q(due_at__isnull=False),
                name="dispatches_due",
            ),
            models.Index(
                fields=["organization", "external_id"],
                condition=~Q(external_id=""),
                name="dispatches_by_external_id",
            ),
            models.Index(
                fields=["alert_at"], condition=Q(alert_at__isnull=False), name="dispatches_in_doubt"
            ),
            models.Index(
                fields=["account"], condition=~Q(earlier_ids=[]), name="dispatches_resent"
            ),
        ]

    def __str__(self) -> str:
        return self.webhook_message_id

    @property
    def webhook_message_id(self) -> str:
        return f"msg_{self.reference.hex}"
