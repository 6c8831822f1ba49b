"""Who a gateway's contact is. Every spelling of a number, and a `@lid` with it, are one person.

Only a number identifies someone across inboxes. Other ids count within their own inbox, so that
one site's gateway cannot make another site's customers pass for each other.
"""

from functools import reduce
from operator import or_
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from audit.trail import Actor, record
from inbox.actions.merging import merge
from inbox.channels.gateway.inboxes import inboxes_of
from inbox.contacts import gateway_ids, phones
from inbox.contacts.gateway_ids import MERGED
from inbox.contacts.identities import Sender, lock_contact
from inbox.models import Channel, ChannelAccount, Contact, GatewayAlias, GatewayContact
from tenants.errors import Conflict, NotFound, Refused
from tenants.lib.text import bounded_id
from tenants.models import Grant
from tenants.postgres.locks import lock

MAX_ATTRIBUTES = 100
MAX_FOUND = 15


def take_turn(organization_id: int) -> None:
    """Whoever changes the gateways' entries takes this lock, before any contact's."""
    lock(f"gateway-contacts:{organization_id}")


def known_to(grant: Grant) -> QuerySet[GatewayContact]:
    return GatewayContact.objects.filter(account__in=inboxes_of(grant)).select_related("account")


def entries_of(grant: Grant, contact_id: int) -> list[GatewayContact]:
    """One for each of the gateway's inboxes that knows them."""
    if entries := list(known_to(grant).filter(contact_id=contact_id).order_by("id")):
        return entries
    # A gateway goes on using the id of someone who has just been merged.
    if (
        former := known_to(grant)
        .filter(with_value(grant, "identifier", [f"{MERGED}{contact_id}"]))
        .first()
    ):
        return entries_of(grant, former.contact_id)
    raise NotFound


def with_value(grant: Grant, attribute: str, values: list[str]) -> Q:
    """A number or an id is found under any spelling that it has had."""
    if attribute not in ("phone_number", "identifier", *gateway_ids.WAHA_ATTRIBUTES):
        return reduce(
            or_, (Q(custom_attributes__contains={attribute: each}) for each in values), Q(pk=None)
        )
    wanted = [gateway_ids.alias_of(each) for each in values]
    if attribute == "phone_number":  # Evolution looks a lid's digits up as a number
        wanted += [f"{phones.digits_of(each)}@lid" for each in values]
    aliases = GatewayAlias.objects.filter(account__in=inboxes_of(grant), value__in=wanted)
    return Q(id__in=aliases.values("known"))


def aliases_of(entry: GatewayContact) -> list[str]:
    return list(entry.aliases.order_by("id").values_list("value", flat=True))


def sender_of(entry: GatewayContact) -> Sender:
    identity = entry.contact.identities.filter(channel=Channel.GATEWAY).earliest("id")
    return Sender(Channel.GATEWAY.value, identity.external_id)


@transaction.atomic
def find_or_make(inbox: ChannelAccount, details: dict[str, Any], actor: Actor) -> GatewayContact:
    """Leaves one that the inbox knows as it is, since a route with no token calls this too."""
    take_turn(inbox.organization_id)
    entry = GatewayContact(organization_id=inbox.organization_id, account=inbox, **details)
    aliases = _given_aliases(entry)
    if not aliases:
        raise Refused("required", _("Give a phone number or an identifier."), "phone_number")
    if known := _holders(inbox, aliases).first():
        return known
    entry.contact = _person(entry, aliases)
    if known := GatewayContact.objects.filter(account=inbox, contact=entry.contact).first():
        entry = known
    entry.save()
    _add_aliases(entry, aliases)
    record("contact.linked", entry.contact, actor=actor, channel_id=inbox.pk)
    return entry


@transaction.atomic
def in_inbox(grant: Grant, contact_id: int, inbox: ChannelAccount) -> GatewayContact:
    """Evolution finds a contact through any of its inboxes, and then uses it in another."""
    take_turn(grant.organization_id)
    entries = entries_of(grant, contact_id)
    if entry := next((each for each in entries if each.account_id == inbox.pk), None):
        return entry
    names = (
        "contact_id",
        "organization_id",
        "name",
        "identifier",
        "phone_number",
        "custom_attributes",
    )
    entry = GatewayContact.objects.create(
        account=inbox, **{n: getattr(entries[0], n) for n in names}
    )
    _add_aliases(entry, aliases_of(entries[0]))
    return entry


@transaction.atomic
def update(grant: Grant, contact_id: int, details: dict[str, Any]) -> int:
    """Returns the contact's id, which changes if the new details show them to be someone known."""
    take_turn(grant.organization_id)
    entries = entries_of(grant, contact_id)
    contact_id = entries[0].contact_id
    for entry in entries:
        attributes = entry.custom_attributes | details.get("custom_attributes", {})
        if len(attributes) > MAX_ATTRIBUTES:
            raise Refused("too_many", _("There are too many attributes."), "custom_attributes")
        GatewayContact.objects.filter(id=entry.pk).update(
            **details | {"custom_attributes": attributes}
        )
    for inbox_id in [entry.account_id for entry in entries]:
        entry = known_to(grant).get(account_id=inbox_id, contact_id=contact_id)
        contact_id = _follow_aliases(entry, grant.actor).contact_id
    return contact_id


@transaction.atomic
def merge_contacts(grant: Grant, base_id: int, mergee_id: int) -> None:
    take_turn(grant.organization_id)
    (base, *_others), (mergee, *_more) = entries_of(grant, base_id), entries_of(grant, mergee_id)
    if base.contact_id == mergee.contact_id:
        return
    sides = [aliases_of(base), aliases_of(mergee)]
    are_two_numbers = _number_of(base.contact) and _number_of(mergee.contact)
    if not all(map(gateway_ids.is_a_person, sides)) or (
        are_two_numbers and grant.site_ids is not None
    ):
        raise Conflict("not_one_person", _("These two contacts cannot be merged by this key."))
    _fold(mergee.contact, base.contact, grant.actor)


def _given_aliases(entry: GatewayContact) -> list[str]:
    return gateway_ids.aliases_in(entry.identifier, entry.phone_number, entry.custom_attributes)


def _number_of(contact: Contact) -> str:
    """Whichever inbox knows it."""
    identities = contact.identities.filter(channel=Channel.GATEWAY).order_by("id")
    return gateway_ids.number_among(identities.values_list("external_id", flat=True))


def _holders(inbox: ChannelAccount, aliases: list[str]) -> QuerySet[GatewayContact]:
    named = GatewayAlias.objects.filter(account=inbox, value__in=aliases)
    return GatewayContact.objects.filter(id__in=named.values("known")).order_by("id")


def _add_aliases(entry: GatewayContact, aliases: list[str]) -> None:
    place = {"organization_id": entry.organization_id, "account_id": entry.account_id}
    rows = [GatewayAlias(**place, known=entry, value=value) for value in aliases]
    GatewayAlias.objects.bulk_create(rows, ignore_conflicts=True)


def _imported_as(inbox: ChannelAccount, aliases: list[str]) -> QuerySet[Contact]:
    """An import knows no inbox, so it gives a lid or a group an identity of its own."""
    return Contact.objects.filter(
        identities__channel=Channel.GATEWAY,
        identities__external_id__in=aliases,
        conversations__site=inbox.site_id,
    )


def _person(entry: GatewayContact, aliases: list[str]) -> Contact:
    inbox, number = entry.account, gateway_ids.number_among(aliases)
    # Until it learns a name, a gateway gives the number or the id as one.
    name = "" if number and gateway_ids.alias_of(entry.name) in aliases else entry.name
    was_imported = _imported_as(inbox, aliases[:1]).exists()
    identity = number or (aliases[0] if was_imported else bounded_id(f"{inbox.pk}:{aliases[0]}"))
    sender = Sender(Channel.GATEWAY.value, identity, name, number and f"+{number}")
    return lock_contact(inbox.organization, inbox.site, sender)


def _follow_aliases(entry: GatewayContact, actor: Actor) -> GatewayContact:
    inbox, known, given = entry.account, aliases_of(entry), _given_aliases(entry)
    number = _number_of(entry.contact)
    # A second number is only where replies go. It does not make its holder this person.
    aliases = [each for each in given if not (number and gateway_ids.number_among([each]))]
    if not gateway_ids.is_a_person([*known, *aliases]) or not gateway_ids.is_a_person(known):
        return entry
    is_numbered = number or gateway_ids.number_among(aliases)
    contact = _person(entry, [number, *aliases, *known]) if is_numbered else entry.contact
    if not number and contact != entry.contact:
        contact = _fold(entry.contact, contact, actor)
        # What the gateway has just said is where replies go.
        latest = {name: getattr(entry, name) for name in ("identifier", "custom_attributes")}
        contact.gateway_contacts.filter(account=inbox).update(
            **{n: v for n, v in latest.items() if v}
        )
    entry = GatewayContact.objects.get(account=inbox, contact=contact)
    others = {each.contact for each in _holders(inbox, aliases)} | {*_imported_as(inbox, aliases)}
    for other in others - {contact}:
        if not _number_of(other):
            _fold(other, contact, actor)
    _add_aliases(entry, aliases)
    return entry


def _fold(newcomer: Contact, contact: Contact, actor: Actor) -> Contact:
    both = (
        Contact.objects.filter(id__in=[newcomer.pk, contact.pk]).select_for_update().order_by("id")
    )
    locked = {each.pk: each for each in both}
    newcomer, contact = locked[newcomer.pk], locked[contact.pk]
    merge(newcomer, contact, actor=actor)
    return contact
