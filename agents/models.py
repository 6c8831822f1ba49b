from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models import Conversation
from retrieval.models import Document
from tenants.models import Grant, Site, TenantModel


class Outcome(models.TextChoices):
    RUNNING = "running", _("Running")
    REPLIED = "replied", _("Replied")
    DRAFTED = "drafted", _("Drafted a reply")
    HANDED_OFF = "handed_off", _("Handed off")
    SUPERSEDED = "superseded", _("Superseded")
    FAILED = "failed", _("Failed")


class RunQuerySet(models.QuerySet["Run"]):
    def visible_to(self, grant: Grant) -> Self:
        conversations = Conversation.objects.visible_to(grant)
        return self.filter(organization_id=grant.organization_id, conversation__in=conversations)


class Run(TenantModel):
    """One attempt at answering. With no conversation, it was a trial or a query."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, null=True, verbose_name=_("conversation")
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

    objects = RunQuerySet.as_manager()

    class Meta:
        verbose_name = _("run")
        verbose_name_plural = _("runs")
        indexes = [models.Index(fields=["organization", "started_at"])]

    def __str__(self) -> str:
        return _("Run %(id)s") % {"id": self.pk}


class Case(TenantModel):
    """A conversation so far, and what the agent should do next."""

    name = models.CharField(_("name"), max_length=200)
    site = models.ForeignKey(Site, models.CASCADE, verbose_name=_("site"))
    # Where its words came from, so that they are erased with it.
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, editable=False)
    transcript = models.TextField(
        _("conversation so far"),
        max_length=50_000,
        help_text=_("One message a line. Start the agent's lines with >, and end on the customer."),
    )

    expects_document = models.ForeignKey(
        Document,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("should cite"),
    )
    # Outlives the document, so that deleting it fails the case instead of emptying it.
    expects_citation = models.BooleanField(default=False, editable=False)
    expects_text = models.CharField(
        _("should say"), max_length=500, blank=True, help_text=_("Case and spacing are ignored.")
    )
    expects_handoff = models.BooleanField(_("should hand off"), default=False)

    is_queued = models.BooleanField(default=False, editable=False)
    passed = models.BooleanField(null=True, editable=False)
    passed_before = models.BooleanField(null=True, editable=False)
    verdict = models.TextField(_("what happened"), blank=True, editable=False)
    last_run = models.ForeignKey(Run, models.SET_NULL, null=True, editable=False, related_name="+")

    class Meta:
        verbose_name = _("test case")
        verbose_name_plural = _("test cases")

    def __str__(self) -> str:
        return self.name

    @property
    def change(self) -> str:
        """Since the time before."""
        if self.passed is None or self.passed == self.passed_before:
            return ""
        if self.passed_before is None:
            return str(_("first run"))
        return str(_("fixed") if self.passed else _("newly failing"))
