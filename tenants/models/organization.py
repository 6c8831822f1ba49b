from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tenants.models.settings import Settings

DEFAULT_SITE = "default"

validate_slug = RegexValidator(
    r"\A[a-z0-9][a-z0-9_-]*\Z", _("Use lower-case letters, digits, hyphens and underscores.")
)


class Organization(Settings):
    slug = models.CharField(_("short name"), max_length=50, unique=True, validators=[validate_slug])
    name = models.CharField(_("name"), max_length=200)
    # Changed only by `balcao reindex`, once every passage has a vector from the new model.
    embedding_model = models.CharField(_("embedding model"), max_length=200)
    created_at = models.DateTimeField(default=timezone.now)
    # Kept by the actions that make and delete these, so that a message need not ask for them.
    has_teams = models.BooleanField(default=False, db_default=False, editable=False)
    has_rules = models.BooleanField(default=False, db_default=False, editable=False)
    has_targets = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        verbose_name = _("settings")
        verbose_name_plural = _("settings")

    def __str__(self) -> str:
        return self.name


class TenantModel(models.Model):
    """A table under row-level security. Its own indexes start with the organization."""

    organization = models.ForeignKey(Organization, models.CASCADE, db_index=False, editable=False)

    class Meta:
        abstract = True


class Site(TenantModel):
    """A brand, shop or product line, with its own conversations and documents."""

    slug = models.CharField(_("short name"), max_length=50, validators=[validate_slug])
    name = models.CharField(_("name"), max_length=200)

    class Meta:
        verbose_name = _("site")
        verbose_name_plural = _("sites")
        constraints = [models.UniqueConstraint("organization", "slug", name="one_site_per_slug")]

    def __str__(self) -> str:
        return self.name
