"""The first organization and its login, and the welcome that `up` prints."""

from django.conf import settings

from config.demo import shop
from tenants.access import find_key, find_organization, organization_ids
from tenants.actions import KEY_PREFIX
from tenants.models import User
from tenants.onboarding import admin_email_for, onboard
from tenants.scope import tenant

FIRST_SLUG = "default"

EXAMPLE = """
Write as a customer, and watch the answer arrive in the inbox:

  curl {url}/api/v1/messages -H 'Authorization: Bearer {key}' \\
    -H 'Content-Type: application/json' \\
    -d '{{"contact": {{"external_id": "me"}}, "text": "Posso pagar com Pix?"}}'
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
    key = find_key(KEY_PREFIX + key_secret)
    # Without our key, "demo" is somebody's own organization, which must not be filled with fiction.
    if demo and organization and key:
        with tenant(organization.pk):
            shop.stock(organization)

    lines = [
        f"  Inbox     {url}/inbox/",
        f"  Admin     {url}/admin/",
        f"  API docs  {url}/api/docs/",
    ]
    if organization and organization.chat_enabled:
        lines.insert(1, f"  Chat      {url}/chat/{slug}/")
    admin = User.objects.filter(email=admin_email_for(slug)).first()
    if admin and admin.check_password(password):  # shown until it is changed
        lines += [f"  E-mail    {admin.email}", f"  Password  {password}"]
    if key:
        lines.append(f"  API key   {KEY_PREFIX}{key_secret}")
    if key and demo:
        lines.append(EXAMPLE.format(url=url, key=KEY_PREFIX + key_secret))
    return "\n".join(lines) + "\n"
