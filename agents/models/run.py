from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models import Conversation
from tenants.models import Grant, TenantModel


class Outcome(models.TextChoices):
    RUNNING = "running", _("Running")
    REPLIED = "replied", _("Replied")
    DRAFTED = "drafted", _("Drafted a reply")
    HANDED_OFF = "handed_off", _("Handed off")
    LEFT = "left", _("Left to the team")
    READ_FILE = "read_file", _("Read a file")
    SUPERSEDED = "superseded", _("Superseded")
    FAILED = "failed", _("Failed")


class RunQuerySet(models.QuerySet["Run"]):
    def visible_to(self, grant: Grant) -> Self:
        conversations = Conversation.objects.visible_to(grant)
        return self.filter(organization_id=grant.organization_id, conversation__in=conversations)


class Run(TenantModel):
    """One attempt at answering. With no conversation, it was a trial, a query or a file read."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, null=True, verbose_name=_("conversation")
    )
    # For a test case's run: where its words came from, so that they are erased with it.
    made_from = models.ForeignKey(
        Conversation, models.CASCADE, null=True, editable=False, related_name="trial_runs"
    )
    # The last customer message that it read.
    through = models.BigIntegerField(default=0)
    attempt = models.PositiveSmallIntegerField(_("attempt"), default=1)
    outcome = models.CharField(
        _("outcome"), max_length=10, choices=Outcome, default=Outcome.RUNNING.value
    )
    error = models.TextField(blank=True)
    model = models.CharField(_("model"), max_length=200)
    model_version = models.CharField(max_length=200, blank=True)
    steps = models.JSONField(default=list)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cost_usd = models.DecimalField(max_digits=12, decimal_places=8, null=True)
    duration_ms = models.PositiveIntegerField(_("duration (ms)"), null=True)
    request_id = models.CharField(max_length=36, blank=True)
    started_at = models.DateTimeField(_("started"), default=timezone.now)
    # It answered from this document because the customer picked it among the choices.
    picked_document_id = models.BigIntegerField(null=True, editable=False)
    # It had no sure answer, and its question is still to be collected for the gaps.
    awaits_collection = models.BooleanField(default=False, db_default=False, editable=False)

    # It read a message that has since been removed, so its steps are gone too.
    was_cleared = models.BooleanField(default=False, db_default=False, editable=False)

    objects = RunQuerySet.as_manager()

    class Meta:
        verbose_name = _("run")
        verbose_name_plural = _("runs")
        indexes = [
            models.Index(fields=["organization", "started_at"]),
            models.Index(
                fields=["organization"], condition=Q(awaits_collection=True), name="runs_to_collect"
            ),
        ]

    def __str__(self) -> str:
        return _("Run %(id)s") % {"id": self.pk}
