"""The {blanks} of a saved reply: finding them, and filling those that Balcão knows."""

import re
from collections.abc import Mapping

from django.template.defaultfilters import yesno

from inbox.markup import as_plain_text
from inbox.models.contact import Contact
from tenants.lib.text import fold
from tenants.models import Member

# Doubled braces are Chatwoot's. Single ones around JSON or CSS are no blank, nor is `{code}`.
_BLANK = re.compile(
    r"""(?<!\w)`[^`\n]{1,500}`|```(?s:.*?)```
    |(?P<lead>,?[ ]?)(?P<blank>\{\{[^{}\n"]{1,200}\}\}|\{[ ]?[^\W\d_][^{}\n"':;=]{0,120}\})""",
    re.VERBOSE,
)
_WHOLE_LINK = re.compile(r"https?://[^\s<>\[\]`*]+")
_OF_THE_CONTACT = re.compile(r"^contact\.(custom attribute\.)?")
_CHATWOOTS = {"agent.name": "operator name", "agent.first name": "operator first name"}
# With no name, "Hi, {name}!" becomes "Hi!". Any other blank waits for the operator.
_MAY_BE_LEFT_OUT = ("name", "first name")


def blanks_in(text: str) -> list[str]:
    """As they are written, braces included."""
    return [found["blank"] for found in _BLANK.finditer(text) if found["blank"]]


def key_of(blank: str) -> str:
    """What the spellings of one blank share: case, accents and underscores do not matter."""
    key = " ".join(fold(blank.strip("{}")).replace("_", " ").split())
    return _CHATWOOTS.get(key) or _OF_THE_CONTACT.sub("", key)


def fill(text: str, values: Mapping[str, str]) -> str:
    def replacement(found: re.Match[str]) -> str:
        key = key_of(found["blank"] or "")
        if found["blank"] and values.get(key):
            return found["lead"] + values[key]
        return "" if key in _MAY_BE_LEFT_OUT else found[0]

    return _BLANK.sub(replacement, text)


def known_values(contact: Contact, operator: Member | None) -> dict[str, str]:
    operator_name = name_for_customers(operator)
    details = {
        "name": contact.name,
        "first name": "".join(contact.name.split()[:1]),
        "email": contact.email,
        "phone": contact.phone,
        "operator name": operator_name,
        "operator first name": "".join(operator_name.split()[:1]),
    }
    known = {key: as_plain_text(" ".join(value.split())) for key, value in details.items() if value}
    return values_of(contact.attributes) | known


def name_for_customers(operator: Member | None) -> str:
    """Never their login, which the inbox shows for someone with no name."""
    name = operator.user.name if operator else ""
    return "" if "@" in name else name


def values_of(given: Mapping[str, object]) -> dict[str, str]:
    """What a program or the team gave, in which a link, as to a parcel, stays one."""
    texts = {
        key_of(name): " ".join(str(yesno(value) if isinstance(value, bool) else value).split())
        for name, value in given.items()
    }
    return {
        key: text if _WHOLE_LINK.fullmatch(text) else as_plain_text(text)
        for key, text in texts.items()
    }
