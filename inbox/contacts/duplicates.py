"""Contacts that may be the same person. Nothing here merges them: an operator decides."""

from collections.abc import Iterator
from dataclasses import dataclass

from inbox.contacts import phones
from inbox.contacts.attributes import UNVERIFIED_EMAIL, UNVERIFIED_PHONE
from inbox.contacts.lookup import ids_with_phone
from inbox.contacts.reach import directory_of
from inbox.contacts.verification import is_a_person
from inbox.models import Channel, Contact, Identity
from inbox.models.contact import ADDRESSES, PHONE_ENDING_DIGITS
from tenants.models import Grant

MOST_SUGGESTED = 10
# Bounds the work for a number or an address that a whole company shares.
MOST_COMPARED = 50

# By ("phone" or "email", its value in one spelling): whether someone vouched for it.
Addresses = dict[tuple[str, str], bool]


@dataclass(frozen=True)
class Duplicate:
    contact: Contact
    same: list[str]  # of "phone" and "email"
    is_verified: bool  # something that they share was vouched for on both sides


def duplicates_of(grant: Grant, contact: Contact) -> list[Duplicate]:
    """The surest first."""
    ours = _addresses_of(contact, grant.organization.language)
    if not ours or not is_a_person(contact):
        return []
    others = directory_of(grant).filter(id__in=_candidates(ours)).exclude(id=contact.pk)
    found = [
        compare(grant, contact, other)
        for other in others.prefetch_related("identities").order_by("-id")[:MOST_COMPARED]
        if is_a_person(other)
    ]
    found.sort(key=lambda each: (not each.is_verified, -len(each.same)))
    return [each for each in found if each.same][:MOST_SUGGESTED]


def compare(grant: Grant, contact: Contact, other: Contact) -> Duplicate:
    ours, theirs = (_addresses_of(each, grant.organization.language) for each in (contact, other))
    shared = ours.keys() & theirs.keys()
    same = sorted({kind for kind, _value in shared})
    return Duplicate(other, same, any(ours[key] and theirs[key] for key in shared))


def _candidates(addresses: Addresses) -> set[int]:
    emails = [value for kind, value in addresses if kind == "email"]
    mailed_from = Identity.objects.filter(channel=Channel.EMAIL, external_id__in=emails)
    return {
        *Contact.objects.filter(email_lower__in=emails).values_list("id", flat=True),
        *mailed_from.values_list("contact_id", flat=True),
        *(id for kind, value in addresses if kind == "phone" for id in ids_with_phone(f"+{value}")),
    }


def _addresses_of(contact: Contact, language: str) -> Addresses:
    found: Addresses = {}
    for kind, value, is_vouched in _as_stored(contact):
        if kind == "email" and "@" in value:
            keys = {value.strip().lower()}
        elif kind == "phone" and len(phones.digits_of(value)) >= PHONE_ENDING_DIGITS:
            # Someone who writes to an English-speaking desk may still give a Brazilian number bare.
            keys = {phones.as_typed(value, each) for each in (language, "pt-br")}
        else:
            continue
        for key in keys:
            found[kind, key] = is_vouched or found.get((kind, key), False)
    return found


def _as_stored(contact: Contact) -> Iterator[tuple[str, str, bool]]:
    for kind in ADDRESSES:
        yield kind, getattr(contact, kind), kind in contact.vouched_addresses
    for kind, name in (("phone", UNVERIFIED_PHONE), ("email", UNVERIFIED_EMAIL)):
        yield kind, str(contact.attributes.get(name, "")), False
    for left in contact.left_in_chat.values():
        yield from ((kind, value, False) for kind, value in left.items())
    for identity in contact.identities.all():
        id = identity.external_id
        if identity.channel == Channel.EMAIL:
            yield "email", id, identity.is_vouched
        elif identity.channel in (Channel.WHATSAPP, Channel.GATEWAY) and id.isdecimal():
            yield "phone", f"+{id}", True
