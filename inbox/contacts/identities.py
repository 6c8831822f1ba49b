"""Which contact a message is from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet, Subquery

from audit.trail import apply_changes
from inbox.contacts import phones
from inbox.contacts.attributes import Changes, bounded, updated
from inbox.contacts.chat_threads import FROM_TOKEN
from inbox.models import Channel, Contact, Conversation, Identity
from inbox.models.contact import PHONE_ENDING_DIGITS, vouching
from tenants.models import Organization, Site
from tenants.postgres.precompiled import Precompiled

# WhatsApp has checked a number, and a program with a key vouches for one. A visitor only types it.
TRUSTED_WITH_PHONES = {Channel.API, Channel.WHATSAPP, Channel.GATEWAY}


@dataclass(frozen=True)
class Sender:
    channel: str
    external_id: str
    name: str = ""
    phone: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # the channel's other ids for the same person
    attributes: Changes = field(default_factory=dict, hash=False)
    # On a channel where anyone can claim an id: a mail's server or the shop's signature proved it.
    is_vouched: bool = False

    @property
    def is_verified(self) -> bool:
        return self.is_vouched or self.channel in TRUSTED_WITH_PHONES

    @property
    def id_channel(self) -> str:
        """Whose id `external_id` is. A shop signs a visitor in under its own program's id."""
        is_signed_in = self.channel == Channel.CHAT and self.is_vouched
        return Channel.API.value if is_signed_in else self.channel

    @property
    def details(self) -> dict[str, str]:
        given = {"name": self.name, "phone": self.phone, "email": self.email}
        return {name: value for name, value in given.items() if value}


def lock_contact(organization: Organization, site: Site, sender: Sender) -> Contact:
    """Its lock puts this person's messages in single file, so they share one conversation."""
    ids = [sender.external_id, *sender.aliases]
    known = lock_known(organization.pk, sender.id_channel, ids)
    contact = known or _lock_same_phone(organization, site, sender)
    if contact is None:
        contact = Contact.objects.create(organization=organization, **_news(Contact(), sender))
    else:
        take_news(contact, sender)
    if known is None:  # whoever loses a race for a new person fails here, and starts again
        Identity.objects.bulk_create(_identities(contact, sender.id_channel, ids))
    elif sender.aliases:
        add_identities(contact, sender.id_channel, ids)
    if sender.channel == Channel.EMAIL:
        address = contact.identities.filter(channel=Channel.EMAIL, external_id=sender.external_id)
        address.update(is_vouched=sender.is_vouched)
    return contact


def take_news(contact: Contact, sender: Sender) -> list[str]:
    """Saves what the sender tells of a locked contact, and returns the fields that changed."""
    if changed := list(apply_changes(contact, _news(contact, sender))):
        contact.save(update_fields=changed)
    return changed


def lock_known(organization_id: int, channel: str, ids: Sequence[str]) -> Contact | None:
    for external_id in ids:
        if contact := _lock_by_id.first(organization_id, channel, external_id):
            return contact
    return None


def _with_id(organization_id: int, channel: str, external_id: str) -> QuerySet[Contact]:
    known = Identity.objects.filter(
        organization_id=organization_id, channel=channel, external_id=external_id
    )
    # Given a join and no statistics yet, PostgreSQL reads every contact of the organization.
    return Contact.objects.filter(id=Subquery(known.values("contact").order_by()))


find_contact = Precompiled(_with_id)


@Precompiled
def _lock_by_id(organization_id: int, channel: str, external_id: str) -> QuerySet[Contact]:
    return _with_id(organization_id, channel, external_id).select_for_update(
        of=["self"], no_key=True
    )


def add_identities(contact: Contact, channel: str, ids: Sequence[str]) -> None:
    """An id that another contact has stays theirs."""
    Identity.objects.bulk_create(_identities(contact, channel, ids), ignore_conflicts=True)


def _identities(contact: Contact, channel: str, ids: Sequence[str]) -> list[Identity]:
    place = {"organization_id": contact.organization_id, "contact": contact, "channel": channel}
    return [Identity(**place, external_id=external_id) for external_id in ids]


def _lock_same_phone(organization: Organization, site: Site, sender: Sender) -> Contact | None:
    """Someone known on this site by another channel. Two ids on one channel are two people."""
    if sender.channel not in TRUSTED_WITH_PHONES or not sender.phone:
        return None
    number = phones.as_typed(sender.phone, organization.language)
    theirs = Conversation.objects.filter(contact=OuterRef("pk"))
    imported = Identity.objects.filter(contact=OuterRef("pk"), channel=Channel.IMPORTED)
    others = Contact.objects.filter(
        # Otherwise a key of one site could name a phone, and so read another site's customer.
        # Someone who was imported, and has never written, is no site's yet.
        Exists(theirs.filter(site=site)) | (Exists(imported) & ~Exists(theirs)),
        organization=organization,
        phone_ending=number[-PHONE_ENDING_DIGITS:],
        phone=F("vouched_phone"),
        identities__channel__in=TRUSTED_WITH_PHONES - {sender.channel},
    ).exclude(identities__channel=sender.channel)
    same = {one.pk for one in others if phones.as_typed(one.phone, organization.language) == number}
    if len(same) != 1:  # several would be a shared phone
        return None
    return others.filter(id__in=same).select_for_update(of=["self"], no_key=True).first()


def _news(contact: Contact, sender: Sender) -> dict[str, Any]:
    details = sender.details
    if not sender.is_verified:  # a claim only fills a gap
        return {name: value for name, value in details.items() if not getattr(contact, name)}
    if sender.id_channel != Channel.API and contact.name:
        # A profile's name is often a nickname, and may not replace one that the team knows.
        details.pop("name", None)
    if sender.channel == Channel.EMAIL and "email" in contact.vouched_addresses:
        details.pop("email", None)  # writing from a second address does not give up the first
    news = vouching(details)
    if sender.channel == Channel.CHAT:
        signed = {"email": sender.email} if sender.email else {}
        news["left_in_chat"] = contact.left_in_chat | {FROM_TOKEN: signed}
    if sender.attributes:  # those past the limit are dropped, since the message must be stored
        news["attributes"] = bounded(updated(contact.attributes, sender.attributes))
    return news
