from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models import Conversation
from tenants.models import Grant, Site, TenantModel


class Method(models.TextChoices):
    GET = "GET", "GET"
    POST = "POST", "POST"


class EndpointQuerySet(models.QuerySet):
    def visible_to(self, grant: Grant) -> Self:
        """Those that an admin may change: one that serves every site needs rights to them all."""
        ours = self.filter(organization_id=grant.organization_id)
        return ours if grant.site_ids is None else ours.filter(site_id__in=grant.site_ids)


class Endpoint(TenantModel):
    """An address in the shop's own systems, and the headers that open it."""

    name = models.CharField(_("name"), max_length=64)
    url = models.CharField("URL", max_length=2000)
    encrypted_headers = models.TextField(blank=True)  # a JSON object; see `tenants.lib.secrets`
    site = models.ForeignKey(Site, models.CASCADE, null=True, blank=True, verbose_name=_("site"))
    is_active = models.BooleanField(_("active"), default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class ToolServer(Endpoint):
    """An MCP server. Each tool that the admin allows is a `Tool`."""

    # What it offered when last asked: [{"name", "description", "schema", "read_only"}].
    offered = models.JSONField(default=list)

    objects = EndpointQuerySet.as_manager()

    class Meta:
        verbose_name = _("MCP server")
        verbose_name_plural = _("MCP servers")


class Tool(Endpoint):
    description = models.TextField(_("description"))
    method = models.CharField(_("method"), max_length=4, choices=Method, default=Method.GET.value)
    # [{"name", "description", "pattern"}]. A list, since PostgreSQL reorders an object's keys.
    parameters = models.JSONField(default=list)
    approval = models.BooleanField(_("needs approval"), default=False)
    read_only = models.BooleanField(_("changes nothing"), default=False)
    examples = ArrayField(models.TextField(), default=list)
    reply_template = models.TextField(_("reply"), blank=True)
    other_reply_template = models.TextField(_("reply in the other language"), blank=True)

    # For a tool of an MCP server, whose address, headers, site and state it copies.
    server = models.ForeignKey(ToolServer, models.CASCADE, null=True, related_name="tools")
    remote_name = models.CharField(max_length=128, blank=True)
    schema = models.JSONField(null=True)

    objects = EndpointQuerySet.as_manager()

    class Meta:
        verbose_name = _("tool")
        verbose_name_plural = _("tools")
        constraints = [models.UniqueConstraint("organization", "name", name="one_tool_per_name")]

    @property
    def writes(self) -> bool:
        return self.approval or not (self.method == Method.GET or self.read_only)


class CallStatus(models.TextChoices):
    AWAITING = "awaiting", _("Needs approval")
    REJECTED = "rejected", _("Rejected")
    APPROVED = "approved", _("Approved")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    NOT_FOUND = "not_found", _("Not found")
    FAILED = "failed", _("Failed")
    UNKNOWN = "unknown", _("Not confirmed")
    # These three never reach the shop, and appear only in a run's trace.
    REFUSED = "refused", _("Arguments refused")
    NOT_VERIFIED = "not_verified", _("The customer is not verified")
    NOT_RUN = "not_run", _("Not run in a trial")


class ToolCall(TenantModel):
    """A call made for a conversation. A write is stored before it leaves, so it leaves once."""

    also_exported = ("arguments", "customer")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="tool_calls")
    tool = models.ForeignKey(Tool, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=64)  # the tool's, which may since have been deleted
    arguments = models.JSONField(default=dict)
    # How the shop is told who it is for: some of `external_id`, `phone` and `email`.
    customer = models.JSONField(default=dict)
    is_write = models.BooleanField()
    idempotency_key = models.UUIDField()
    # The customer's messages that asked for it: those after the first id, up to the second.
    after = models.BigIntegerField(default=0)
    through = models.BigIntegerField(default=0)
    status = models.CharField(max_length=12, choices=CallStatus)
    result = models.TextField(blank=True)
    problem = models.TextField(blank=True)
    approved_at = models.DateTimeField(null=True)
    # When a worker should next look at it: to run it, to give it up, or to tell the customer.
    due_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["conversation", "idempotency_key"],
                condition=Q(is_write=True),
                name="one_write_per_key",
            )
        ]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="calls_due")
        ]
