"""The headers of a tool or a server, which are secrets."""

import json
import re
from urllib.parse import parse_qsl, quote, urlsplit

from django.utils.translation import gettext as _

from agents.models.tool import Endpoint
from agents.tools import placeholders
from tenants.errors import Refused
from tenants.lib.secrets import decrypt, encrypt

MAX_HEADERS = 20
MAX_VALUE_LENGTH = 4000
NAME = re.compile(r"[A-Za-z0-9_-]{1,100}")
OUR_OWN = {"host", "content-length", "transfer-encoding", "connection", "idempotency-key"}
NAMES_A_SECRET = re.compile(r"key|token|secret|pass|auth|sig|cookie|chave|senha", re.I)
SHORTEST_SECRET = 6
# Under any other name. A shorter value may be the shop's own name, which its links hold too.
SHORTEST_UNNAMED_SECRET = 20


def encrypted(headers: dict[str, str]) -> str:
    if len(headers) > MAX_HEADERS:
        _refuse(_("There may be %(limit)d headers.") % {"limit": MAX_HEADERS})
    for name, value in headers.items():
        if not NAME.fullmatch(name) or name.lower() in OUR_OWN:
            _refuse(_("“%(name)s” is not a header that you can set.") % {"name": name[:100]})
        if not (value.isascii() and value.isprintable() and len(value) <= MAX_VALUE_LENGTH):
            _refuse(_("The value of “%(name)s” must be one line of ASCII.") % {"name": name})
        if not set(placeholders.names_in(value)) <= placeholders.OF_THE_CONTACT:
            _refuse(_("“%(name)s” names a detail that contacts do not have.") % {"name": name})
    return encrypt(json.dumps(headers)) if headers else ""


def headers_of(endpoint: Endpoint) -> dict[str, str]:
    """Raises `Unreadable` if the secret key has changed."""
    return json.loads(decrypt(endpoint.encrypted_headers)) if endpoint.encrypted_headers else {}


def filled_headers(endpoint: Endpoint, customer: dict[str, str]) -> dict[str, str]:
    """One that names a detail which `customer` lacks is left out."""

    def value_of(name: str) -> str:
        return quote(customer[name.removeprefix(placeholders.CONTACT)], safe="@+/:")

    return {
        name: placeholders.fill(value, value_of)
        for name, value in headers_of(endpoint).items()
        if placeholders.details_in(value) <= customer.keys()
    }


def secrets_of(endpoint: Endpoint) -> list[str]:
    """What a shop might echo, longest first: a token without its "Bearer", or escaped in a link."""
    pairs = [*headers_of(endpoint).items(), *parse_qsl(urlsplit(endpoint.url).query)]
    parts = {
        part
        for name, value in pairs
        if NAMES_A_SECRET.search(name) or len(value) >= SHORTEST_UNNAMED_SECRET
        for part in (value, value.rpartition(" ")[2], *re.findall(r"=([^;\s]+)", value))
        if len(part) >= SHORTEST_SECRET
    }
    return sorted(parts | {quote(part, safe="") for part in parts}, key=len, reverse=True)


def _refuse(message: str) -> None:
    raise Refused("invalid", message, "headers")
