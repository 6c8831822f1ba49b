"""The secret that an organization's website signs its customers into the chat with."""

import secrets

from django.db import transaction
from django.utils import timezone

from audit.trail import record
from inbox.models import ChatSecret
from tenants.access import require_every_site
from tenants.lib.secrets import encrypt
from tenants.models import Grant


def secret_of(organization_id: int) -> ChatSecret | None:
    return ChatSecret.objects.filter(organization_id=organization_id).first()


@transaction.atomic
def replace_secret(grant: Grant) -> str:
    """Every token that the former one signed stops working at once."""
    require_every_site(grant)
    secret = secrets.token_urlsafe(48)
    ChatSecret.objects.update_or_create(
        organization_id=grant.organization_id,
        defaults={"sealed_secret": encrypt(secret), "created_at": timezone.now()},
    )
    record("chat_secret.replaced", grant.organization, actor=grant.actor)
    return secret


@transaction.atomic
def remove_secret(grant: Grant) -> None:
    require_every_site(grant)
    count, _by_model = ChatSecret.objects.filter(organization_id=grant.organization_id).delete()
    if count:
        record("chat_secret.removed", grant.organization, actor=grant.actor)
