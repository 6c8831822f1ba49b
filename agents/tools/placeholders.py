"""The `{order}`, `{contact.email}` and `{result.status}` of addresses, headers and replies."""

import re
from collections.abc import Callable

PLACEHOLDER = re.compile(r"\{([^\W\d][\w.-]*)\}")
CONTACT = "contact."
CONTACT_DETAILS = ("external_id", "phone", "email")
OF_THE_CONTACT = {CONTACT + detail for detail in CONTACT_DETAILS}
_CUSTOMER_ARGUMENT = re.compile(r"(?:contact|customer|user)_?(?:external_?)?(id|phone|email)", re.I)


def names_in(text: str) -> list[str]:
    return PLACEHOLDER.findall(text)


def fill(text: str, value_of: Callable[[str], str]) -> str:
    """In one pass, so that a value which looks like a placeholder stays as it is."""
    return PLACEHOLDER.sub(lambda found: value_of(found[1]), text)


def details_in(text: str) -> set[str]:
    return {name.removeprefix(CONTACT) for name in names_in(text) if name.startswith(CONTACT)}


def detail_named_by(argument: str) -> str | None:
    """An argument such as `customer_id` says who the customer is, so no model may fill it in."""
    found = _CUSTOMER_ARGUMENT.fullmatch(argument)
    return found and found[1].lower().replace("id", "external_id")
