"""An operator changes a contact's details, and so vouches for what they wrote."""

import re
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from audit.trail import apply_changes, record
from inbox.contacts import attributes, phones
from inbox.contacts.addresses import is_an_address
from inbox.contacts.reach import contact_for
from inbox.live.events import announce
from inbox.models import Contact
from inbox.models.contact import vouching
from tenants.errors import Refused
from tenants.models import Grant

PHONE = re.compile(r"[0-9+()./\s\u2010-\u2015\u202a-\u202e-]+")  # as pasted from a phone, too
PHONE_DIGITS = range(7, 21)
# Those that an open inbox is likely to be showing.
CONVERSATIONS_ANNOUNCED = 20


@transaction.atomic
def edit_contact(grant: Grant, contact_id: int, given: dict[str, Any]) -> Contact:
    """A value that is sent back unchanged is not vouched for: nobody may have looked at it."""
    contact = contact_for(grant, contact_id, locked=True)
    values = dict(given)
    if "attributes" in given:
        values["attributes"] = attributes.updated(contact.attributes, given["attributes"])
        attributes.require_room(values["attributes"])
    values = {name: value for name, value in values.items() if _differs(contact, name, value)}
    if not values:
        return contact
    _check(values)
    news = vouching(values) | {"left_in_chat": _corrected_claims(contact, values)}
    apply_changes(contact, news)
    contact.save(update_fields=list(news))
    record("contact.updated", contact, actor=grant.actor, fields=sorted(values))
    for conversation in contact.conversations.order_by("-id")[:CONVERSATIONS_ANNOUNCED]:
        announce(conversation)
    return contact


def _differs(contact: Contact, name: str, value: Any) -> bool:
    return repr(getattr(contact, name)) != repr(value)  # to Python, 1 equals True


def _check(values: dict[str, Any]) -> None:
    if (email := values.get("email")) and not is_an_address(email):
        raise Refused("invalid", _("That e-mail does not look right."), "email")
    phone = values.get("phone")
    if phone and not (PHONE.fullmatch(phone) and len(phones.digits_of(phone)) in PHONE_DIGITS):
        raise Refused("invalid", _("That phone number does not look right."), "phone")


def _corrected_claims(contact: Contact, values: dict[str, Any]) -> dict[str, Any]:
    """A visitor's claim that the team has replaced is no longer written to."""
    replaced = {(name, getattr(contact, name)) for name in values if name != "attributes"}
    return {
        thread_id: dict(pair for pair in left.items() if pair not in replaced)
        for thread_id, left in contact.left_in_chat.items()
    }
