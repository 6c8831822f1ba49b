from collections.abc import Mapping
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Func, Value
from django.db.models.functions import Lower, Right
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tenants.models import TenantModel

PHONE_ENDING_DIGITS = 8
FORMER = "former:"
# The details that lead to a person, and so matter only if someone has vouched for them.
ADDRESSES = ("phone", "email")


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
    email_lower = models.GeneratedField(
        expression=Lower("email"), output_field=models.TextField(), db_persist=True
    )
    # The last ones that a program, a channel or an operator gave. Any other value is only a claim.
    vouched_phone = models.CharField(max_length=50, blank=True, default="", db_default="")
    vouched_email = models.CharField(max_length=254, blank=True, default="", db_default="")
    # The phone or e-mail left in each chat thread, by its id: see `inbox.contacts.chat_threads`.
    left_in_chat = models.JSONField(default=dict, db_default={}, blank=True)
    # Flat and small: see `inbox.contacts.attributes`.
    attributes = models.JSONField(default=dict, db_default={}, blank=True)
    # An operator who is limited to some sites blocks a person on those only.
    is_blocked_everywhere = models.BooleanField(default=False)
    blocked_site_ids = ArrayField(models.BigIntegerField(), default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("contact")
        verbose_name_plural = _("contacts")
        indexes = [
            models.Index(fields=["organization", "phone_ending"]),
            models.Index(fields=["organization", "email_lower"]),
        ]

    def __str__(self) -> str:
        return self.name or self.email or self.phone or _("Customer %(id)s") % {"id": self.pk}

    @property
    def vouched_addresses(self) -> dict[str, str]:
        return {
            name: value
            for name in ADDRESSES
            if (value := getattr(self, name)) and value == getattr(self, f"vouched_{name}")
        }

    def is_blocked_on(self, site_id: int) -> bool:
        return self.is_blocked_everywhere or site_id in self.blocked_site_ids


class Identity(TenantModel):
    """How one channel names a contact. A contact may have several."""

    contact = models.ForeignKey(Contact, models.CASCADE, related_name="identities")
    channel = models.CharField(max_length=20, choices=Channel)
    external_id = models.CharField(max_length=255)
    # For a number that they gave up, whose id then starts with `FORMER`.
    given_up_at = models.DateTimeField(null=True)
    # For an e-mail address: whether the receiving server vouched for its latest mail.
    is_vouched = models.BooleanField(default=False, db_default=False)
    # It came from another contact, and so does not replace the id that this one is shown with.
    was_merged = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ["channel", "id"]  # the id that a program gave comes first
        constraints = [
            models.UniqueConstraint(
                "organization", "external_id", "channel", name="one_contact_per_identity"
            )
        ]


def vouching(details: Mapping[str, Any]) -> dict[str, Any]:
    """These values of a contact's fields, with those that mark its addresses as vouched for."""
    return {
        **details,
        **{f"vouched_{name}": details[name] for name in ADDRESSES if name in details},
    }
