"""Chatwoot's contacts, and how far their details can be believed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import phonenumbers
from django.db import transaction

from audit.trail import SYSTEM
from inbox.contacts import phones
from inbox.contacts.addresses import is_an_address
from inbox.contacts.attributes import Attributes, bounded, flatten
from inbox.contacts.gateway_ids import WAHA_ATTRIBUTES
from inbox.imports import whatsapp_ids
from inbox.imports.chatwoot.job import Job
from inbox.imports.chatwoot.records import Thread
from inbox.imports.people import Directory, Person, take_turn
from tenants.errors import Refused
from tenants.lib.lenient_json import LenientJson

# Its visitors type their own phone and e-mail, and Chatwoot keeps those like any other.
WEB_CHAT = "Channel::WebWidget"
NOT_KEPT = ("created_at_ip", "avatar_url_hash", "last_avatar_sync_at")
GONE = "they were erased or expired here after an earlier import"


def import_contacts(
    job: Job, records: dict[int, LenientJson], threads: Iterable[Thread]
) -> dict[int, int | None]:
    """Returns our id for each of Chatwoot's that is here. In a dry run, a new one has None."""
    directory = Directory(job.organization, SYSTEM, dry_run=job.dry_run)
    channels = defaultdict(set)
    for thread in threads:
        channels[thread.contact_id].add(thread.channel)
    ids: dict[int, int | None] = {}
    for id, record in job.progress.track(sorted(records.items()), description="Contacts"):
        with job.one_of("contacts", id):
            person = read_person(job.key("contacts", id), record, channels[id])
            ids[id] = _store(job, directory, person)
            if bounded(person.attributes) != person.attributes:
                job.report.remark("Some attributes were cut, of contacts", id)
    return ids


def read_person(key: str, record: LenientJson, channels: set[str]) -> Person:
    identifier, inboxes = record["identifier"].id(), record["contact_inboxes"].each()
    used_the_chat = WEB_CHAT in channels | {
        each["inbox"]["channel_type"].text() for each in inboxes
    }
    # A visitor's browser can set any attribute.
    names = () if used_the_chat else WAHA_ATTRIBUTES
    wahas = [record["custom_attributes"][name].text() for name in names]
    its_number, gateway_id = whatsapp_ids.read_all([identifier, *wahas])
    phone, email = record["phone_number"].text(50), record["email"].text(254).lower()
    is_possible = phonenumbers.is_possible_number_string(f"+{phones.digits_of(phone)}", "ZZ")
    is_a_phone = is_possible and not whatsapp_ids.is_made_of(phone, gateway_id)
    person = Person(
        key=key,
        name=record["name"].text(200),
        external_id="" if whatsapp_ids.is_one(identifier) else identifier,
        number=its_number or (phones.canonical(phone) if is_a_phone else ""),
        email=email if is_an_address(email) else "",
        gateway_id=gateway_id,
        attributes=_attributes(record),
        is_blocked=record["blocked"].value is True,
    )
    if used_the_chat:
        wrote_from = {each["source_id"].text().lower() for each in inboxes}
        numbers = {its_number, *map(_number_in, wrote_from)}
        person = replace(
            person,
            number=person.number if person.number in numbers else "",
            email=person.email if person.email in wrote_from else "",
        )
    return replace(
        person,
        typed_phone="" if person.number or gateway_id else phone,
        typed_email="" if person.email else email,
    )


def _number_in(source_id: str) -> str:
    digits = source_id.removeprefix("whatsapp:").removeprefix("+")
    return phones.canonical(digits) if digits.isdecimal() else whatsapp_ids.read(source_id)[0]


def _attributes(record: LenientJson) -> Attributes:
    additional, custom = (
        value if isinstance(value := record[name].value, dict) else {}
        for name in ("additional_attributes", "custom_attributes")
    )
    kept = {name: value for name, value in additional.items() if name not in NOT_KEPT}
    return flatten(custom | {name: kept[name] for name in kept if name not in custom})


@transaction.atomic
def _store(job: Job, directory: Directory, person: Person) -> int | None:
    take_turn(job.organization)
    was_imported = job.mark_of(person.key)
    if was_imported and not directory.imported_as(person.key):
        raise Refused("gone", GONE)
    contact, outcome = directory.put(person)
    if not was_imported and not job.dry_run:
        job.mark(person.key)
    job.report.count("contacts", outcome)
    return contact.pk
