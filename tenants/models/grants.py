"""Who may act in an organization: people as members, programs as keys."""

import hashlib
from functools import cached_property
from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audit.trail import Actor
from tenants.models.choices import Classification, Role, classifications_field
from tenants.models.organization import Site, TenantModel
from tenants.models.user import User

MAX_CAPACITY = 10_000


class Availability(models.TextChoices):
    AVAILABLE = "available", _("Available")
    AWAY = "away", _("Away")


class Grant(TenantModel):
    role = models.CharField(_("role"), max_length=8, choices=Role)
    classifications = classifications_field(_("classifications"))
    # Null means every site, future ones too. Removing a site can thus never widen a grant.
    site_ids = ArrayField(models.BigIntegerField(), null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def actor(self) -> Actor:
        raise NotImplementedError

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    def sees_site(self, site_id: int) -> bool:
        return self.site_ids is None or site_id in self.site_ids

    @cached_property
    def team_limit(self) -> list[int] | None:
        """The teams whose conversations are the only ones that it sees. None is no limit."""
        return None

    def sees_team(self, team_id: int | None) -> bool:
        return self.team_limit is None or team_id in self.team_limit

    def sites(self) -> models.QuerySet[Site]:
        sites = Site.objects.filter(organization_id=self.organization_id)
        return sites if self.site_ids is None else sites.filter(id__in=self.site_ids)

    def classification_choices(self) -> list[tuple[str, Any]]:
        """A form offers nobody more than they have."""
        return [choice for choice in Classification.choices if choice[0] in self.classifications]

    @property
    def is_unlimited(self) -> bool:
        return self.site_ids is None and set(self.classifications) >= set(Classification.values)

    def covers(self, other: "Grant") -> bool:
        """Whether the other may do nothing that this one may not."""
        has_sites = self.site_ids is None or (
            other.site_ids is not None and set(other.site_ids) <= set(self.site_ids)
        )
        has_classifications = set(other.classifications) <= set(self.classifications)
        return has_sites and has_classifications and self.has_role(Role(other.role))

    @classmethod
    def within(cls, grant: "Grant") -> models.QuerySet[Self]:
        """Those that reach no site or classification beyond the grant's."""
        rows = cls._default_manager.filter(
            organization_id=grant.organization_id,
            classifications__contained_by=grant.classifications,
        )
        if grant.site_ids is None:
            return rows
        return rows.filter(site_ids__contained_by=grant.site_ids)


class Member(Grant):
    user = models.ForeignKey(User, models.CASCADE)
    is_active = models.BooleanField(_("active"), default=True)
    # The installation's superuser, who let themself in and is not one of the team.
    is_guest = models.BooleanField(default=False, db_default=False)
    # A session notes it and ends when it moves, so reactivating revives no old login.
    deactivations = models.IntegerField(default=0, db_default=0)
    availability = models.CharField(
        _("availability"),
        max_length=9,
        choices=Availability,
        default=Availability.AVAILABLE.value,
        db_default=Availability.AVAILABLE.value,
        help_text=_("Someone who is away is given no new conversations."),
    )
    capacity = models.PositiveIntegerField(
        _("capacity"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(MAX_CAPACITY)],
        help_text=_("With this many open conversations they are given no more. Empty is no limit."),
    )
    teams_only = models.BooleanField(
        _("only their teams’ conversations"),
        default=False,
        db_default=False,
        help_text=_("For operators. Other conversations are hidden from them everywhere."),
    )

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [
            models.UniqueConstraint("organization", "user", name="one_member_per_user"),
            models.CheckConstraint(
                condition=models.Q(role__in=[Role.OPERATOR, Role.ADMIN]), name="members_are_staff"
            ),
        ]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def actor(self) -> Actor:
        return Actor("user", self.user_id)

    @cached_property
    def team_limit(self) -> list[int] | None:
        # An admin could lift the limit, or get round it with a key or a webhook.
        if not self.teams_only or self.is_admin:
            return None
        return sorted(self.memberships.values_list("team_id", flat=True))

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)

    @property
    def language(self) -> str:
        return self.user.language or self.organization.language

    @property
    def time_zone(self) -> str:
        return self.user.time_zone or self.organization.time_zone


class ApiKey(Grant):
    name = models.CharField(_("name"), max_length=100)
    # Enough of the key to recognise it in a list.
    prefix = models.CharField(max_length=12)
    digest = models.CharField(max_length=64, unique=True)
    revoked_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(_("last used"), null=True)
    # For an operator's key. Null means every conversation, with or without a team.
    team_ids = ArrayField(models.BigIntegerField(), null=True, blank=True)

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return self.name

    @property
    def actor(self) -> Actor:
        return Actor("key", self.pk)

    @cached_property
    def team_limit(self) -> list[int] | None:
        return self.team_ids

    @staticmethod
    def digest_of(key: str) -> str:
        # Keys are long and random, so a fast hash is as safe as a slow one.
        return hashlib.sha256(key.encode()).hexdigest()
