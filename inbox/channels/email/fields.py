"""What the form and the API both ask of a mailbox's settings."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from inbox.contacts.addresses import is_an_address

LONGEST_ADDRESS = 100
LONGEST_SETTING = 254
LONGEST_SIGNATURE = 2000
LONGEST_TOKEN = 8000
PORTS: dict[str, Any] = {"min_value": 1, "max_value": 65535}

validate_host = RegexValidator(
    r"^(?:[\w.-]+|[\da-fA-F.]*:[\da-fA-F.]*:[\da-fA-F:.]*)\Z",
    _("Enter only the server’s name, as in mail.example.com."),
    flags=re.ASCII,
)
# A line break would end the command that carries it.
validate_one_line = RegexValidator(
    r"[\x00-\x1f\x7f]", _("Write it on one line."), inverse_match=True
)


def validate_address(address: str) -> None:
    if not is_an_address(address):
        raise ValidationError(_("Enter a valid email address."), "invalid")
