"""One-time links that an admin can pass on by hand, so that no mail server is needed."""

import secrets
from datetime import timedelta
from typing import ClassVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tenants.models.grants import ApiKey, Grant, Member
from tenants.models.organization import TenantModel


class Link(TenantModel):
    LIFETIME: ClassVar[timedelta]

    issued_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField(_("expires"))

    class Meta:
        abstract = True

    def mint_token(self) -> str:
        token = self._new_token()
        self.digest = ApiKey.digest_of(token)
        self.expires_at = timezone.now() + self.LIFETIME
        return token

    def _new_token(self) -> str:
        """It starts with the organization, which whoever opens the link has no other way into."""
        return f"{self.organization_id}-{secrets.token_hex(24)}"


class Invitation(Link, Grant):
    LIFETIME = timedelta(days=7)

    email = models.EmailField(_("e-mail"))
    # Of a second token, which is in the mail and is shown to nobody.
    mailed_digest = models.CharField(max_length=64, blank=True, default="", db_default="")

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")
        indexes = [models.Index(fields=["organization", "email"])]

    def __str__(self) -> str:
        return self.email

    def mint_mailed_token(self) -> str:
        token = self._new_token()
        self.mailed_digest = ApiKey.digest_of(token)
        return token


class PasswordReset(Link):
    LIFETIME = timedelta(hours=24)

    member = models.OneToOneField(Member, models.CASCADE, related_name="+")
