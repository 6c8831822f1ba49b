"""What an admin sets up to happen by itself: rules, and response targets."""

from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models.choices import HandoffReason, Priority
from inbox.models.contact import Channel
from tenants.models import Grant, Member, Site, Team, TenantModel

LONGEST_TARGET_SECONDS = 90 * 24 * 3600
MAX_POSITION = 1_000_000


class Trigger(models.TextChoices):
    CREATED = "created", _("A conversation starts")
    CUSTOMER_MESSAGE = "customer_message", _("The customer writes")
    HANDED_OFF = "handed_off", _("A conversation is passed to people")


class TargetKind(models.TextChoices):
    FIRST_RESPONSE = "first_response", _("First reply")
    NEXT_RESPONSE = "next_response", _("Next reply")
    RESOLUTION = "resolution", _("Resolution")


class Conditional(TenantModel):
    """It applies to the conversations that meet every condition that is filled in."""

    name = models.CharField(_("name"), max_length=100)
    position = models.PositiveIntegerField(_("position"), default=0)
    is_active = models.BooleanField(_("active"), default=True)
    created_at = models.DateTimeField(default=timezone.now)

    site = models.ForeignKey(Site, models.CASCADE, null=True, blank=True, related_name="+")
    channel = models.CharField(_("channel"), max_length=20, choices=Channel, blank=True)
    reason = models.CharField(_("handoff reason"), max_length=16, choices=HandoffReason, blank=True)
    # Deleting the label also turns this off, or it would apply to more than it did.
    label = models.ForeignKey(
        "inbox.Label", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    text_contains = models.CharField(_("the customer’s text contains"), max_length=200, blank=True)

    class Meta:
        abstract = True
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def within(cls, grant: Grant) -> models.QuerySet[Self]:
        """Those that name no site beyond the grant's."""
        rows = cls._default_manager.filter(organization_id=grant.organization_id)
        if grant.site_ids is not None:
            rows = rows.filter(models.Q(site=None) | models.Q(site__in=grant.site_ids))
        return rows.select_related("site", "label")


class Rule(Conditional):
    when = models.CharField(_("when"), max_length=16, choices=Trigger)
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="+")
    assignee = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")
    priority = models.CharField(_("priority"), max_length=6, choices=Priority, blank=True)
    add_label_ids = ArrayField(models.BigIntegerField(), default=list, blank=True)

    class Meta(Conditional.Meta):
        verbose_name = _("rule")
        verbose_name_plural = _("rules")


def _seconds(label: Any) -> "models.IntegerField[Any, Any]":
    limits = [MinValueValidator(1), MaxValueValidator(LONGEST_TARGET_SECONDS)]
    return models.IntegerField(label, null=True, blank=True, validators=limits)


class ResponseTarget(Conditional):
    """An SLA. A conversation has the first one that applies to it."""

    first_response_seconds = _seconds(TargetKind.FIRST_RESPONSE.label)
    next_response_seconds = _seconds(TargetKind.NEXT_RESPONSE.label)
    resolution_seconds = _seconds(TargetKind.RESOLUTION.label)
    opening_hours_only = models.BooleanField(_("count opening hours only"), default=True)

    class Meta(Conditional.Meta):
        verbose_name = _("response target")
        verbose_name_plural = _("response targets")

    def seconds_for(self, kind: str) -> int | None:
        seconds: int | None = getattr(self, f"{kind}_seconds")
        return seconds
