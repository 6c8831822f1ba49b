"""The ids that gateways keep for a Chatwoot contact. No shop's program sends one."""

import re
from collections.abc import Iterable

from inbox.contacts import phones
from inbox.contacts.gateway_ids import alias_of, is_a_crowd

WITH_NUMBER = re.compile(r"([0-9]{7,15})(?::[0-9]+)?@(?:s\.whatsapp\.net|c\.us)")
WITHOUT_NUMBER = re.compile(r"[0-9]{1,40}(?::[0-9]+)?@lid|[0-9-]{1,40}@g\.us")


def is_one(identifier: str) -> bool:
    return any(read(identifier))


def read(identifier: str) -> tuple[str, str]:
    """Its canonical number, or else the id itself: a group's, or one that hides a number."""
    if found := WITH_NUMBER.fullmatch(identifier):
        return phones.canonical(found[1]), ""
    return "", alias_of(identifier) if WITHOUT_NUMBER.fullmatch(identifier) else ""


def read_all(identifiers: Iterable[str]) -> tuple[str, str]:
    """The first number and the first other id. A group has no number."""
    readings = [read(each) for each in identifiers]
    number = next((number for number, _id in readings if number), "")
    other = next((id for _number, id in readings if id), "")
    return "" if is_a_crowd(other) else number, other


def is_made_of(phone: str, gateway_id: str) -> bool:
    """For a group or a hidden number, a gateway puts the id's digits where the phone belongs."""
    return bool(gateway_id) and phones.canonical(phone) == phones.canonical(gateway_id)
