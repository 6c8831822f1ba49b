import hashlib
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tenants.postgres.functions import across_tenants


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.filter(email=(username or "").strip().lower()).earliest("id")

    def create_user(self, email: str, password: str | None, **fields: Any) -> "User":
        user = self.model(email=email.strip().lower(), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None, **fields: Any) -> "User":
        others = self.filter(email=email.strip().lower())
        if password and any(other.check_password(password) for other in others):
            raise ValidationError("Another login with this e-mail has that password.")
        return self.create_user(email, password, is_superuser=True, **fields)


class User(AbstractBaseUser):
    """A person who logs in. What they may do in an organization is on their `Member`."""

    # Not unique: it may be unconfirmed, so whoever came first must not keep its owner out.
    email = models.EmailField(_("e-mail"), db_index=True)
    # Set by a link that went only by mail. Cleared by a reset link that an admin could have used.
    email_confirmed_at = models.DateTimeField(null=True, editable=False)
    name = models.CharField(_("name"), max_length=200, blank=True)
    language = models.CharField(_("language"), max_length=5, choices=settings.LANGUAGES, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    is_active = models.BooleanField(_("active"), default=True)
    is_superuser = models.BooleanField(_("runs the installation"), default=False)
    created_at = models.DateTimeField(default=timezone.now)

    # The second factor; see tenants/accounts/factors.py. The secret is encrypted.
    totp_secret = models.TextField(default="", db_default="", editable=False)
    # The time step of the last code accepted. That code and earlier ones cannot be used again.
    totp_last_step = models.BigIntegerField(default=0, db_default=0, editable=False)
    recovery_digests = ArrayField(
        models.CharField(max_length=64), default=list, db_default=[], editable=False
    )
    wrong_codes = models.IntegerField(default=0, db_default=0, editable=False)  # in a row

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(email=Lower("email")), name="lower_email")
        ]

    def __str__(self) -> str:
        return self.name or self.email

    def get_full_name(self) -> str:
        return str(self)

    @property
    def is_confirmed(self) -> bool:
        return self.email_confirmed_at is not None

    @property
    def has_second_factor(self) -> bool:
        return bool(self.totp_secret)

    @property
    def second_factor_id(self) -> str:
        """Differs for each factor that is set up, and tells nothing of its secret."""
        return hashlib.sha256(self.totp_secret.encode()).hexdigest()

    @property
    def has_several_organizations(self) -> bool:
        return len(across_tenants("members_of_user", self.pk)) > 1

    # Django's permissions guard only the installation's own admin pages, such as beat's.
    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_active and self.is_superuser

    def has_module_perms(self, app_label: str) -> bool:
        return self.has_perm(app_label)
