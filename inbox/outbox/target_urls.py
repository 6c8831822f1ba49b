"""The URLs that an organization has us post to."""

from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from tenants.errors import Refused
from tenants.lib.http import PORTS


def check_url(url: str) -> None:
    """Only its shape. Where it leads is judged at each connection, since a name can move."""
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in PORTS and parts.port != 0 and parts.username is None
        is_sound = is_sound and bool((parts.hostname or "").encode("idna"))
    except ValueError:
        is_sound = False
    if not is_sound or not url.isprintable() or " " in url:
        message = _("Give an http or https address, with no user name or password in it.")
        raise Refused("invalid", message, "url")
