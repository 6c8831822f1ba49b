from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Func, Value
from django.db.models.functions import Right
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tenants.models import TenantModel

PHONE_ENDING_DIGITS = 8
FORMER = "former:"


class Channel(models.TextChoices):
    API = "api", _("API")
    CHAT = "chat", _("Web chat")
    WHATSAPP = "whatsapp", "WhatsApp"
    EMAIL = "email", _("E-mail")
    GATEWAY = "gateway", _("WhatsApp gateway")
    IMPORTED = "imported", _("Imported")


class Contact(TenantModel):
    name = models.CharField(max_length=200, blank=True)
    phone = models.CharField(max_length=50, blank=True)
    # What every spelling of a number has in common.
    phone_ending = models.GeneratedField(
        expression=Right(
            Func(F("phone"), Value(r"\D"), Value(""), Value("g"), function="regexp_replace"),
            PHONE_ENDING_DIGITS,
        ),
        output_field=models.TextField(),
        db_persist=True,
    )
    email = models.CharField(max_length=254, blank=True)
    # Flat and small: see `inbox.contacts.attributes`.
    attributes = models.JSONField(default=dict, db_default={}, blank=True)
    # An operator who is limited to some sites blocks a person on those only.
    is_blocked_everywhere = models.BooleanField(default=False)
    blocked_site_ids = ArrayField(models.BigIntegerField(), default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("contact")
        verbose_name_plural = _("contacts")
        indexes = [models.Index(fields=["organization", "phone_ending"])]

    def __str__(self) -> str:
        return self.name or self.email or self.phone or _("Customer %(id)s") % {"id": self.pk}

    def is_blocked_on(self, site_id: int) -> bool:
        return self.is_blocked_everywhere or site_id in self.blocked_site_ids


class Identity(TenantModel):
    """How one channel names a contact. A contact may have several."""

    contact = models.ForeignKey(Contact, models.CASCADE, related_name="identities")
    channel = models.CharField(max_length=20, choices=Channel)
    external_id = models.CharField(max_length=255)
    # For a number that they gave up, whose id then starts with `FORMER`.
    given_up_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["channel", "id"]  # the id that a program gave comes first
        constraints = [
            models.UniqueConstraint(
                "organization", "external_id", "channel", name="one_contact_per_identity"
            )
        ]
