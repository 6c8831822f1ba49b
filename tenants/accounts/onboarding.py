"""A new organization together with its first admin and key."""

import secrets
from dataclasses import dataclass

from django.core.validators import validate_email
from django.db import transaction
from django.utils.translation import gettext as _

from audit.trail import SYSTEM
from tenants.accounts.logins import logins_with
from tenants.actions import add_member, create_key, create_organization
from tenants.errors import Conflict
from tenants.models import Classification, Organization, Role, User
from tenants.scope import tenant


@dataclass(frozen=True)
class Onboarded:
    organization: Organization
    admin: User
    password: str
    api_key: str


def admin_email_for(slug: str) -> str:
    return f"admin.{slug}@example.com"


@transaction.atomic
def onboard(
    slug: str,
    *,
    name: str = "",
    language: str = "pt-br",
    email: str = "",
    password: str = "",
    key_secret: str = "",
    is_superuser: bool = False,
) -> Onboarded:
    organization = create_organization(slug, name=name or slug, language=language, actor=SYSTEM)
    email = (email or admin_email_for(slug)).lower()
    validate_email(email)
    if password and logins_with(email, password):
        raise Conflict("email_taken", _("%(email)s already has a login.") % {"email": email})
    password = password or secrets.token_urlsafe(15)
    admin = User.objects.create_user(email, password, name="Admin", is_superuser=is_superuser)
    everything = Classification.values
    with tenant(organization.pk):
        add_member(organization, admin, role=Role.ADMIN, classifications=everything, actor=SYSTEM)
        _key, api_key = create_key(
            organization,
            name="admin",
            role=Role.ADMIN,
            classifications=everything,
            secret=key_secret,
            actor=SYSTEM,
        )
    return Onboarded(organization, admin, password, api_key)
