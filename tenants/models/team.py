from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from tenants.models.grants import Member
from tenants.models.organization import TenantModel


class Routing(models.TextChoices):
    BALANCED = "balanced", _("To the free member with the fewest open conversations")
    MANUAL = "manual", _("Members pick conversations themselves")


class Team(TenantModel):
    """Members who share a queue, such as Sales or Billing."""

    name = models.CharField(_("name"), max_length=60)
    routing = models.CharField(
        _("routing"), max_length=8, choices=Routing, default=Routing.BALANCED.value
    )
    members: "models.ManyToManyField[Member, Membership]" = models.ManyToManyField(
        Member, through="Membership", related_name="teams"
    )

    class Meta:
        verbose_name = pgettext_lazy("a group of members", "team")
        verbose_name_plural = _("teams")
        ordering = [Lower("name")]
        constraints = [
            models.UniqueConstraint("organization", Lower("name"), name="one_team_per_name")
        ]

    def __str__(self) -> str:
        return self.name


class Membership(TenantModel):
    team = models.ForeignKey(Team, models.CASCADE, db_index=False, related_name="memberships")
    member = models.ForeignKey(Member, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint("team", "member", name="in_a_team_once")]


class OpenInbox(TenantModel):
    """A browser tab that shows a member's inbox. It lapses unless the tab keeps renewing it."""

    member = models.ForeignKey(Member, models.CASCADE, db_index=False, related_name="+")
    tab = models.CharField(max_length=32)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "tab"], name="one_row_per_tab")]
