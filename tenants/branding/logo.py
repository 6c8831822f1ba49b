"""Changing and serving an organization's logo."""

from typing import Any

import filetype
from django.core.files import File
from django.db import transaction
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from audit.trail import record
from tenants.access import require_every_site
from tenants.errors import Refused, TooLarge
from tenants.models import Grant, Logo, Organization

MAX_MEGABYTES = 1
# Not SVG, which can hold a script.
TYPES = ("image/png", "image/jpeg", "image/webp", "image/gif")


def read_logo(file: File[Any]) -> Logo:
    """An unsaved one. The picture is never decoded here, only by browsers."""
    if file.size > MAX_MEGABYTES * 2**20:
        message = _("A logo may have up to %(size)d MB.") % {"size": MAX_MEGABYTES}
        raise TooLarge("too_large", message, "file")
    content = file.read()
    if (content_type := filetype.guess_mime(content)) not in TYPES:
        message = _("Save the logo as a PNG, JPEG, WebP or GIF picture.")
        raise Refused("unsupported_type", message, "file")
    return Logo(content=content, content_type=content_type)


@transaction.atomic
def change_logo(grant: Grant, logo: Logo | None) -> None:
    require_every_site(grant)
    organization = Organization.objects.select_for_update(no_key=True).get(id=grant.organization_id)
    had_one, _counts = Logo.objects.all().delete()
    if logo:
        logo.organization = organization
        logo.save()
    if logo or had_one:
        record("logo.changed" if logo else "logo.removed", organization, actor=grant.actor)


def logo_version() -> int | None:
    return Logo.objects.values_list("id", flat=True).first()


def serve_logo() -> HttpResponse:
    """That of the organization in scope."""
    logo = Logo.objects.first()
    if logo is None:
        raise Http404
    return HttpResponse(bytes(logo.content), logo.content_type)
