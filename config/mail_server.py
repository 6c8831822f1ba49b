"""EMAIL_URL and BALCAO_MAIL_FROM, through which the installation sends its own mail."""

import sys
from email.utils import formataddr, parseaddr
from typing import Any
from urllib.parse import urlparse

import environ
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

USUAL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
# It never quotes the value, which may hold a password.
MALFORMED_URL = (
    "balcao: EMAIL_URL is malformed. Write it as smtp+tls://USER:PASSWORD@HOST:PORT, or with "
    "smtp+ssl:// or smtp://, and percent-encode special characters."
)


def read_server(text: str) -> dict[str, Any]:
    """Django's settings for it. With no text, there is no host."""
    try:
        return _parse(text) if text else {"EMAIL_HOST": "", "EMAIL_PORT": USUAL_PORTS["smtp"]}
    except ValueError:
        sys.exit(MALFORMED_URL)


def _parse(text: str) -> dict[str, Any]:
    url = urlparse(text)
    has_more = url.path.strip("/") or url.query or url.fragment
    if url.scheme not in USUAL_PORTS or not url.hostname or url.port == 0 or has_more:
        raise ValueError
    if " " in url.hostname or bool(url.username) != bool(url.password):
        raise ValueError
    url.hostname.encode("idna")  # as connecting would
    server: dict[str, Any] = environ.Env.email_url_config(url)
    if not f"{server['EMAIL_HOST_USER']}{server['EMAIL_HOST_PASSWORD']}".isascii():
        sys.exit("balcao: the user and the password in EMAIL_URL can have only ASCII characters.")
    return server | {"EMAIL_PORT": url.port or USUAL_PORTS[url.scheme]}


def read_sender(text: str) -> str:
    name, address = parseaddr(text)
    try:
        validate_email(address)
        if text.isprintable() and text.endswith((address, f"<{address}>")):
            return formataddr((name, address))
    except (ValidationError, UnicodeError):
        pass
    sys.exit(
        "balcao: with EMAIL_URL, set BALCAO_MAIL_FROM to one sender, "
        "as no-reply@example.com or Shop <no-reply@example.com>."
    )
