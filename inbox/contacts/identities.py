"""Which contact a message is from."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from audit.trail import apply_changes
from inbox.contacts import phones
from inbox.models import Channel, Contact, Conversation, Identity
from inbox.models.contact import PHONE_ENDING_DIGITS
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

    @property
    def details(self) -> dict[str, str]:
        given = {"name": self.name, "phone": self.phone, "email": self.email}
        return {field: value for field, value in given.items() if value}


def lock_contact(organization: Organization, site: Site, sender: Sender) -> Contact:
    """Its lock puts this person's messages in single file, so they share one conversation."""
    ids = [sender.external_id, *sender.aliases]
    known = lock_known(organization.pk, sender.channel, ids)
    contact = known or _lock_same_phone(organization, site, sender)
    if contact is None:
        contact = Contact.objects.create(organization=organization, **sender.details)
    elif changed := apply_changes(contact, _news(contact, sender)):
        contact.save(update_fields=list(changed))
    if known is None:  # whoever loses a race for a new person fails here, and starts again
        Identity.objects.bulk_create(_identities(contact, sender.channel, ids))
    elif sender.aliases:
        add_identities(contact, sender.channel, ids)
    return contact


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
        identities__channel__in=TRUSTED_WITH_PHONES - {sender.channel},
    ).exclude(identities__channel=sender.channel)
    same = {one.pk for one in others if phones.as_typed(one.phone, organization.language) == number}
    if len(same) != 1:  # several would be a shared phone
        return None
    return others.filter(id__in=same).select_for_update(of=["self"], no_key=True).first()


def _news(contact: Contact, sender: Sender) -> dict[str, str]:
    if sender.channel in (Channel.WHATSAPP, Channel.GATEWAY, Channel.EMAIL) and contact.name:
        # A profile's name is often a nickname, and anyone can forge a mail's. Neither may replace
        # one that the team knows.
        return {field: value for field, value in sender.details.items() if field != "name"}
    return sender.details
