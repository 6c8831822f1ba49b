"""E-mail addresses that the team types, which go into a mail's headers."""

import re
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from tenants.errors import Refused

MAX_COPIES = 10
LONGEST_ADDRESS = 254
# As pasted from a mail program: Ana <ana@example.com>.
NAMED = re.compile(r'(?:"[^"]{0,200}")?[^<>,;@"]{0,200}<([^<>]*)>')


def is_an_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    is_plain = text.isascii() and '"' not in text and "=?" not in text
    return is_plain and len(text) <= LONGEST_ADDRESS


def copies_in(typed: Sequence[str]) -> list[str]:
    bare = " ".join(NAMED.sub(r" \1 ", each) for each in typed)
    addresses = list(dict.fromkeys(re.findall(r"[^\s,;]+", bare.lower())))
    if len(addresses) > MAX_COPIES:
        message = _("A reply may have %(limit)d copies.") % {"limit": MAX_COPIES}
        raise Refused("too_many_copies", message, "cc")
    for address in addresses:
        if not is_an_address(address):
            message = _("“%(text)s” is not an e-mail address.")
            raise Refused("invalid", message % {"text": Truncator(address).chars(80)}, "cc")
    return addresses
