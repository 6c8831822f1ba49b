"""The first organization and its login, and the welcome that `up` prints."""

from collections.abc import Iterator

from django.conf import settings

from config.ops.demo import shop
from tenants.access import find_key, find_organization, organization_ids
from tenants.accounts.onboarding import admin_email_for, onboard
from tenants.actions import KEY_PREFIX
from tenants.models import Organization, User
from tenants.scope import tenant

FIRST_SLUG = "default"

EXAMPLE = """
Write as a customer, and watch the answer arrive in the inbox:

  curl {url}/api/v1/messages -H 'Authorization: Bearer {key}' \\
    -H 'Content-Type: application/json' \\
    -d '{{"contact": {{"external_id": "me"}}, "text": "Posso pagar com Pix?"}}'

That customer can also ask "Cadê meu pedido 48213?" or "Cancel order 48214".
"""


def set_up(url: str, *, demo: bool) -> str:
    began_as_demo = find_organization(shop.SLUG) and not find_organization(FIRST_SLUG)
    slug = shop.SLUG if demo or began_as_demo else FIRST_SLUG
    password = settings.HOME.secret(f"{slug}_password", size=12)
    key_secret = settings.HOME.secret(f"{slug}_api_key", size=32)
    is_first = not organization_ids()
    organization = find_organization(slug)
    if organization is None and (demo or is_first):
        organization = onboard(
            slug,
            name=shop.NAME if demo else "Balcão",
            password=password,
            key_secret=key_secret,
            is_superuser=is_first,
        ).organization
    api_key = KEY_PREFIX + key_secret if find_key(KEY_PREFIX + key_secret) else ""
    # Without our key, "demo" is somebody's own organization, which must not be filled with fiction.
    if demo and organization and api_key:
        with tenant(organization.pk):
            shop.stock(organization)

    lines = [*_addresses(url, organization), *_credentials(slug, password, api_key)]
    if demo and api_key:
        lines.append(EXAMPLE.format(url=url, key=api_key))
    return "\n".join(lines) + "\n"


def _addresses(url: str, organization: Organization | None) -> Iterator[str]:
    yield f"  Inbox     {url}/inbox/"
    if organization and organization.chat_enabled:
        yield f"  Chat      {url}/chat/{organization.slug}/"
    yield f"  Admin     {url}/admin/"
    yield f"  API docs  {url}/api/docs/"


def _credentials(slug: str, password: str, api_key: str) -> Iterator[str]:
    """Each is shown until it is changed or revoked."""
    admin = User.objects.filter(email=admin_email_for(slug)).first()
    if admin and admin.check_password(password):
        yield f"  E-mail    {admin.email}"
        yield f"  Password  {password}"
    if api_key:
        yield f"  API key   {api_key}"
