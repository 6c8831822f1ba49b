"""The ids that gateways keep as a Chatwoot contact's identifier. No shop's program sends one."""

import re

from inbox.contacts import phones

WITH_NUMBER = re.compile(r"([0-9]{7,15})(?::[0-9]+)?@(?:s\.whatsapp\.net|c\.us)")
WITHOUT_NUMBER = re.compile(r"[0-9-]{1,40}@(?:lid|g\.us)")


def is_one(identifier: str) -> bool:
    return any(read(identifier))


def read(identifier: str) -> tuple[str, str]:
    """Its canonical number, or else the id itself: a group's, or one that hides a number."""
    if found := WITH_NUMBER.fullmatch(identifier):
        return phones.canonical(found[1]), ""
    return "", identifier if WITHOUT_NUMBER.fullmatch(identifier) else ""
