from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tenants.models.grants import Grant
from tenants.models.organization import TenantModel

# One that nothing has tried for this long is no longer in use, or no longer matters.
SHOWN_FOR = timedelta(hours=1)


class ServiceKind(models.TextChoices):
    MODEL = "model", _("AI model")
    TOOL = "tool", _("Tool")
    WEBHOOK = "webhook", _("Webhook")
    CHANNEL = "channel", _("Channel")


CONSEQUENCES = {
    ServiceKind.MODEL: _(
        "The AI model %(name)s keeps failing. Conversations go straight to the team."
    ),
    ServiceKind.TOOL: _(
        "The tool %(name)s keeps failing. Customers who need it go straight to the team."
    ),
    ServiceKind.WEBHOOK: _("The webhook at %(name)s keeps failing. Its events are waiting."),
    ServiceKind.CHANNEL: _("The channel %(name)s keeps failing. Its replies are waiting."),
}


class OutageQuerySet(models.QuerySet["Outage"]):
    def current(self) -> Self:
        return self.filter(retry_at__gt=timezone.now() - SHOWN_FOR).order_by("id")

    def visible_to(self, grant: Grant) -> Self:
        """The model serves every site. The others may belong to sites beyond the grant's."""
        theirs = self.current().filter(organization_id=grant.organization_id)
        return theirs if grant.site_ids is None else theirs.filter(kind=ServiceKind.MODEL)


class Outage(TenantModel):
    """An external service that has failed since it last worked. See `tenants.outages.breaker`."""

    kind = models.CharField(_("kind"), max_length=7, choices=ServiceKind)
    key = models.TextField()
    name = models.CharField(_("name"), max_length=300)
    failures = models.PositiveIntegerField(default=0)
    since = models.DateTimeField(default=timezone.now)
    # Set once it is paused: when one request may try it again.
    retry_at = models.DateTimeField(null=True)

    objects = OutageQuerySet.as_manager()

    class Meta:
        verbose_name = _("outage")
        verbose_name_plural = _("outages")
        constraints = [
            models.UniqueConstraint("organization", "kind", "key", name="one_outage_per_service")
        ]

    def __str__(self) -> str:
        return str(CONSEQUENCES[ServiceKind(self.kind)] % {"name": self.name})
