from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from agents.models.run import Run
from inbox.models import Conversation
from retrieval.models import Document
from tenants.models import Site, TenantModel


class Case(TenantModel):
    """A conversation so far, and what the agent should do next."""

    name = models.CharField(_("name"), max_length=200)
    site = models.ForeignKey(Site, models.CASCADE, verbose_name=_("site"))
    # Where its words came from, so that they are erased with it.
    conversation = models.ForeignKey(Conversation, models.CASCADE, null=True, editable=False)
    transcript = models.TextField(
        _("conversation so far"),
        max_length=50_000,
        help_text=_("One message a line. Start the AI's lines with >, and end on the customer."),
    )
    customer = models.CharField(
        _("as the customer"),
        max_length=255,
        blank=True,
        default="",
        db_default="",
        help_text=_("The id, e-mail or phone that tools are given. Empty for someone unverified."),
    )
    makes_writes = models.BooleanField(
        _("really make changes"),
        default=False,
        db_default=False,
        help_text=_("Tools that change something then run each time, with no approval."),
    )

    expects_tool = models.CharField(
        _("should call the tool"), max_length=64, blank=True, default="", db_default=""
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
    rejects_text = models.TextField(
        _("should not say"),
        max_length=10_000,
        blank=True,
        default="",
        db_default="",
        help_text=_("Such as an answer that was marked as wrong. Punctuation is ignored too."),
    )
    expects_choices = models.BooleanField(
        _("should offer choices"),
        default=False,
        db_default=False,
        help_text=_("The document to cite must then be among them."),
    )
    expects_handoff = models.BooleanField(_("should hand off"), default=False)

    is_queued = models.BooleanField(default=False, editable=False)
    # While a worker runs it. Past this time the worker is taken for dead.
    leased_until = models.DateTimeField(null=True, editable=False)
    passed = models.BooleanField(null=True, editable=False)
    passed_before = models.BooleanField(null=True, editable=False)
    verdict = models.TextField(_("what happened"), blank=True, editable=False)
    last_run = models.ForeignKey(Run, models.SET_NULL, null=True, editable=False, related_name="+")

    class Meta:
        verbose_name = _("test case")
        verbose_name_plural = _("test cases")
        indexes = [
            models.Index(fields=["organization"], condition=Q(is_queued=True), name="queued_cases")
        ]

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
