"""Makes an imported person a contact whom each channel will recognise, or finds them as one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from django.db import transaction
from django.db.models import F, QuerySet

from audit.trail import Actor, apply_changes, record
from inbox.contacts import phones
from inbox.contacts.attributes import UNVERIFIED_EMAIL, UNVERIFIED_PHONE, Attributes, bounded
from inbox.contacts.identities import find_contact
from inbox.models import Channel, Contact, Identity
from inbox.models.contact import PHONE_ENDING_DIGITS, vouching
from tenants.models import Organization
from tenants.postgres.locks import lock

BY_PHONE = (Channel.WHATSAPP.value, Channel.GATEWAY.value)
# Intake takes the phone of a contact with one of these for proven.
VOUCH_FOR_PHONES = (Channel.API.value, *BY_PHONE)


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Person:
    key: str  # the same each time that their source is read
    name: str = ""
    external_id: str = ""
    number: str = ""  # canonical digits
    email: str = ""  # in lower case
    gateway_id: str = ""  # of a group, or of someone who hides their number
    # What a visitor typed could be anyone's. It is shown, and identifies nobody.
    typed_phone: str = ""
    typed_email: str = ""
    attributes: Attributes = field(default_factory=dict)
    is_blocked: bool = False

    @property
    def ids(self) -> list[tuple[str, str]]:
        """By channel, the surest first."""
        ids = [
            (Channel.API.value, self.external_id),
            *((channel, self.number) for channel in BY_PHONE),
            (Channel.GATEWAY.value, self.gateway_id),
            (Channel.EMAIL.value, self.email),
        ]
        return [(channel, id) for channel, id in ids if id]


def take_turn(organization: Organization) -> None:
    """Two imports at once would both find a record missing, and both add it."""
    lock(f"import:{organization.pk}")


class Directory:
    """An organization's contacts, for the length of one import."""

    def __init__(self, organization: Organization, actor: Actor, *, dry_run: bool = False) -> None:
        self.organization, self.actor, self.dry_run = organization, actor, dry_run

    def imported_as(self, key: str) -> Contact | None:
        return find_contact.first(self.organization.pk, Channel.IMPORTED.value, key)

    @transaction.atomic
    def put(self, person: Person) -> tuple[Contact, Outcome]:
        """Fills in what a known contact lacks. In a dry run, a new one is returned unsaved."""
        take_turn(self.organization)
        found = self.imported_as(person.key) or next(self._matches(person), None)
        lockable = self._everyone().select_for_update(no_key=True)
        contact = (found and lockable.filter(id=found.pk).first()) or Contact(
            organization=self.organization
        )
        is_new = contact.pk is None
        has = set() if is_new else set(contact.identities.values_list("channel", "external_id"))
        ids = _ids_to_add(person, has)
        channels = {channel for channel, _id in (*has, *ids)}
        details = _details(person, contact, channels, self._typed_phone_of(contact, person, has))
        # Only the first time, so that whoever was unblocked here stays so.
        if person.is_blocked and (Channel.IMPORTED.value, person.key) in ids:
            details["is_blocked_everywhere"] = True
        changed = apply_changes(contact, details)
        outcome = Outcome.ADDED if is_new else Outcome.UPDATED if changed else Outcome.UNCHANGED
        is_newly_vouched = apply_changes(contact, vouching(self._proven(contact, person)))
        if not self.dry_run:
            if is_new or changed or is_newly_vouched:
                contact.save()
            if is_new or changed:
                record("contact.imported", contact, actor=self.actor, fields=sorted(changed))
            place = {"organization": self.organization, "contact": contact}
            identities = [Identity(**place, channel=channel, external_id=id) for channel, id in ids]
            Identity.objects.bulk_create(identities, ignore_conflicts=True)  # others keep theirs
        return contact, outcome

    def _proven(self, contact: Contact, person: Person) -> dict[str, str]:
        """Those of the contact's addresses that the import vouches for."""
        theirs = {"phone": self._number_of(contact), "email": contact.email.lower()}
        given = {"phone": person.number, "email": person.email}
        return {name: getattr(contact, name) for name in given if given[name] == theirs[name] != ""}

    def _matches(self, person: Person) -> Iterator[Contact]:
        for channel, id in person.ids:
            contact = find_contact.first(self.organization.pk, channel, id)
            if contact and (channel == Channel.API or self._could_be(person, contact)):
                yield contact
        for vouched_for in (self._vouched_phone(person), self._vouched_email(person)):
            # Several would be a shared phone or mailbox.
            if len(vouched_for) == 1 and self._could_be(person, vouched_for[0]):
                yield vouched_for[0]

    def _could_be(self, person: Person, contact: Contact) -> bool:
        """People who share a phone or a mailbox must not come to share a history."""
        if person.external_id and contact.identities.filter(channel=Channel.API).exists():
            return False  # under another id, or that would have found them
        has_other_email = person.email and contact.email.lower() not in ("", person.email)
        has_other_phone = person.number and self._number_of(contact) not in ("", person.number)
        return not has_other_email and not has_other_phone

    def _vouched_phone(self, person: Person) -> list[Contact]:
        if not person.number:
            return []
        near = self._everyone().filter(phone_ending=person.number[-PHONE_ENDING_DIGITS:])
        return [
            contact
            for contact in near
            if self._number_of(contact) == person.number
            and "phone" in contact.vouched_addresses
            and contact.identities.filter(channel__in=VOUCH_FOR_PHONES).exists()
        ]

    def _vouched_email(self, person: Person) -> list[Contact]:
        return list(self._everyone().filter(id__in=self._api_emails.get(person.email, [])))

    @cached_property
    def _api_emails(self) -> dict[str, list[int]]:
        """Addresses that a program gave. Read once, since no index finds them."""
        theirs = self._everyone().filter(identities__channel=Channel.API).exclude(email="")
        proven = theirs.filter(email=F("vouched_email"))
        ids = defaultdict(list)
        for id, email in proven.values_list("id", "email"):
            ids[email.lower()].append(id)
        return ids

    def _typed_phone_of(self, contact: Contact, person: Person, has: set[tuple[str, str]]) -> str:
        """One that an earlier import only showed, and that this one does not prove."""
        channels = {channel for channel, _id in has}
        was_only_shown = Channel.IMPORTED in channels and channels.isdisjoint(VOUCH_FOR_PHONES)
        return contact.phone if was_only_shown and self._number_of(contact) != person.number else ""

    def _number_of(self, contact: Contact) -> str:
        return contact.phone and phones.as_typed(contact.phone, self.organization.language)

    def _everyone(self) -> QuerySet[Contact]:
        return Contact.objects.filter(organization=self.organization)


def _ids_to_add(person: Person, has: set[tuple[str, str]]) -> list[tuple[str, str]]:
    """A number is not given back to someone whom WhatsApp has since moved to another."""
    numbers = {id for channel, id in has if channel in BY_PHONE and id.isdecimal()}
    has_moved = numbers and numbers.isdisjoint(phones.spellings(person.number))
    wanted = [each for each in person.ids if not (has_moved and each[0] in BY_PHONE)]
    return [each for each in (*wanted, (Channel.IMPORTED.value, person.key)) if each not in has]


def _details(
    person: Person, contact: Contact, channels: set[str], typed_before: str
) -> dict[str, object]:
    kept_phone = contact.phone
    phone = f"+{person.number}" if person.number else person.typed_phone
    doubts: Attributes = {}
    # Beside a proven id, a typed phone or address would later pass for proven too.
    if not channels.isdisjoint(VOUCH_FOR_PHONES):
        if typed_before:
            kept_phone, doubts[UNVERIFIED_PHONE] = "", typed_before
        if person.typed_phone:
            phone, doubts[UNVERIFIED_PHONE] = "", person.typed_phone
        if person.typed_email:
            doubts[UNVERIFIED_EMAIL] = person.typed_email
    return {
        "name": contact.name or person.name,
        "phone": kept_phone or phone,
        "email": contact.email or person.email or person.typed_email,
        "attributes": bounded(doubts | contact.attributes | person.attributes | doubts),
    }
