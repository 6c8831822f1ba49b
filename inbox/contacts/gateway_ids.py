"""WhatsApp's ids, as gateways spell them."""

import re
from collections.abc import Iterable
from typing import Any

from inbox.contacts import phones

NUMBER = re.compile(r"\+?([0-9]{1,20})(?::[0-9]+)?(?:@s\.whatsapp\.net|@c\.us)?")
LID = re.compile(r"([0-9]+)(?::[0-9]+)?@lid")
# WAHA keeps a contact's ids in these custom attributes.
WAHA_ATTRIBUTES = ("waha_whatsapp_chat_id", "waha_whatsapp_jid", "waha_whatsapp_lid")
# Evolution's and WAHA's own contacts, whose messages are QR codes and whose replies are commands.
CONTROL = {"123456", "whatsapp.integration"}
SHORTEST_NUMBER = 7
# With the id of a contact that was merged away, an alias of the one that it became.
MERGED = "merged:"


def alias_of(value: str) -> str:
    """The same for every spelling of one id. A number's is its digits."""
    if number := NUMBER.fullmatch(re.sub(r"[ ()]|-(?!.*@)", "", value)):
        return phones.canonical(number[1])
    return f"{lid[1]}@lid" if (lid := LID.fullmatch(value)) else value


def aliases_in(identifier: str, phone_number: str, attributes: dict[str, Any]) -> list[str]:
    given = [phone_number, identifier, *(attributes.get(name) for name in WAHA_ATTRIBUTES)]
    aliases = [alias_of(each) for each in given if each and isinstance(each, str)]
    if any(map(is_a_crowd, aliases)):
        return [each for each in aliases if not each.isdecimal()]
    # Where Evolution knows no number, it gives a lid's digits as one.
    lids = {phones.canonical(each) for each in aliases if each.endswith("@lid")}
    return list(dict.fromkeys(each for each in aliases if each not in lids))


def number_among(aliases: Iterable[str]) -> str:
    return next((each for each in aliases if each.isdecimal() and len(each) >= SHORTEST_NUMBER), "")


def is_a_crowd(alias: str) -> bool:
    return alias.endswith(("@g.us", "@broadcast", "@newsletter"))


def is_control(aliases: Iterable[str]) -> bool:
    return not CONTROL.isdisjoint(aliases)


def is_a_person(aliases: list[str]) -> bool:
    """Only then may the AI speak. An id of an unknown kind may be another gateway's control."""
    has_an_address = bool(number_among(aliases)) or any(each.endswith("@lid") for each in aliases)
    return has_an_address and not is_control(aliases) and not any(map(is_a_crowd, aliases))
