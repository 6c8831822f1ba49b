"""Whom an admin can find. Archived conversations count here, and nowhere else."""

from functools import reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q, QuerySet

from inbox.contacts import phones
from inbox.contacts.identities import TRUSTED_WITH_PHONES
from inbox.contacts.lookup import left_in_chat
from inbox.models import Arrival, Channel, Contact, Conversation, GatewayContact, Identity
from tenants.errors import NotFound
from tenants.models import Grant

IDS_IN_EVENTS = ("sender_ids", "recipient_ids", "old_ids", "new_ids")


def people_of(grant: Grant) -> QuerySet[Contact]:
    """Someone with no conversation is of no site, so only an admin of every site finds them."""
    everyone = Contact.objects.filter(organization_id=grant.organization_id)
    theirs = Conversation.objects.kept_for(grant).filter(contact=OuterRef("pk"))
    return everyone if grant.site_ids is None else everyone.filter(Exists(theirs))


def person_for(grant: Grant, contact_id: int) -> Contact:
    if contact := people_of(grant).filter(id=contact_id).first():
        return contact
    raise NotFound


def with_email(email: str) -> Q:
    """After a merge it may be only an id, or only what was left in one chat."""
    if not (email := email.strip().lower()):
        return Q(pk=None)
    mailed_from = Identity.objects.filter(channel=Channel.EMAIL, external_id=email)
    return Q(email__iexact=email) | Q(id__in=mailed_from.values("contact")) | left_in_chat(email)


def arrivals_of(grant: Grant, contact: Contact) -> QuerySet[Arrival]:
    """What a channel has told us of them, and no worker has stored yet."""
    identities = list(contact.identities.filter(given_up_at=None))
    # A program's own id for them says nothing of who has that id on WhatsApp.
    ids = [
        each.external_id for each in identities if each.channel not in (Channel.API, Channel.CHAT)
    ]
    is_trusted = any(identity.channel in TRUSTED_WITH_PHONES for identity in identities)
    if is_trusted and "phone" in contact.vouched_addresses:
        numbers = phones.spellings(phones.as_typed(contact.phone, grant.organization.language))
        on_whatsapp = Identity.objects.filter(channel=Channel.WHATSAPP, external_id__in=numbers)
        if not on_whatsapp.exclude(contact=contact).exists():  # or the phone is shared
            ids += numbers
    theirs = reduce(or_, (Q(**{f"event__{name}__has_any_keys": ids}) for name in IDS_IN_EVENTS))
    arrivals = Arrival.objects.filter(theirs, organization_id=grant.organization_id)
    return arrivals if grant.site_ids is None else arrivals.filter(account__site__in=grant.site_ids)


def gateway_contacts_of(grant: Grant, contact: Contact) -> QuerySet[GatewayContact]:
    theirs = contact.gateway_contacts.all()
    return theirs if grant.site_ids is None else theirs.filter(account__site__in=grant.site_ids)
