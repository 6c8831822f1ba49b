"""Where the team can write to a contact, and whose conversation that becomes."""

from dataclasses import dataclass

import phonenumbers
from django.utils.translation import gettext as _

from inbox.channels.adapter import HasTemplates
from inbox.channels.registry import ADAPTERS
from inbox.contacts import phones
from inbox.contacts.addresses import is_an_address
from inbox.contacts.chat_threads import set_apart
from inbox.contacts.identities import Sender, add_identities, lock_contact, lock_known
from inbox.contacts.reach import directory_of
from inbox.contacts.verification import is_a_person
from inbox.models import Channel, ChannelAccount, Contact, Conversation, GatewayContact, Route
from tenants.errors import Conflict
from tenants.models import Grant

KINDS = (Channel.EMAIL, Channel.WHATSAPP, Channel.GATEWAY)


@dataclass(frozen=True)
class Recipient:
    account: ChannelAccount
    address: str  # an e-mail, a number with its +, or WhatsApp's id for someone who hides theirs
    is_vouched: bool
    entry: GatewayContact | None = None  # if the gateway knows them already

    @property
    def takes_templates(self) -> bool:
        return isinstance(ADAPTERS[self.account.kind], HasTemplates)

    @property
    def ids(self) -> list[str]:
        """As the channel will name them when they answer."""
        if not self.address.startswith("+") or self.account.kind == Channel.EMAIL:
            return [self.address]
        if self.account.kind == Channel.GATEWAY:
            return [phones.canonical(self.address)]
        return phones.spellings(self.address)


def recipients_of(grant: Grant, contact: Contact) -> list[Recipient]:
    accounts = ChannelAccount.objects.visible_to(grant).filter(kind__in=KINDS).order_by("id")
    return [recipient for each in accounts if (recipient := recipient_on(each, contact))]


def recipient_on(account: ChannelAccount, contact: Contact) -> Recipient | None:
    if account.kind not in KINDS or not is_a_person(contact):
        return None
    if account.kind == Channel.EMAIL:
        address = contact.email.strip().lower()
        is_vouched = "email" in contact.vouched_addresses
        return Recipient(account, address, is_vouched) if is_an_address(address) else None
    if entry := contact.gateway_contacts.filter(account=account).first():
        return Recipient(account, entry.phone_number or entry.identifier, True, entry)
    routes = Route.objects.filter(conversation__contact=contact, account=account)
    last = routes.exclude(recipient="").order_by("last_sent_at").last()
    number = phones.as_typed(contact.phone, account.organization.language)
    if last and (not contact.phone or phones.canonical(last.recipient) == number):
        return Recipient(account, last.recipient, True)  # as WhatsApp itself spells it
    if not phonenumbers.is_possible_number_string(f"+{number}", "ZZ"):
        return None
    return Recipient(account, f"+{number}", "phone" in contact.vouched_addresses)


def lock_addressee(grant: Grant, contact: Contact, recipient: Recipient) -> Contact:
    """The contact that an answer will come from, which need not be the locked one given.

    An address that was only claimed may be a stranger's, whose answers must not join this history.
    """
    if recipient.entry:
        return contact
    account, ids = recipient.account, recipient.ids
    holder = lock_known(account.organization_id, account.kind, ids)
    is_known = holder is not None
    if holder is None and not recipient.is_vouched:
        is_mail = account.kind == Channel.EMAIL
        phone, email = ("", recipient.address) if is_mail else (recipient.address, "")
        sender = Sender(account.kind, ids[0], contact.name, phone, email)
        holder = lock_contact(account.organization, account.site, sender)
        is_known = holder.conversations.exists()  # by their phone, on another channel
    if holder and is_known and not _is_in_reach(holder, grant):
        message = _("This address belongs to a contact beyond your access.")
        raise Conflict("address_taken", message, "contact_id")
    addressee = holder or contact
    add_identities(addressee, account.kind, ids)
    # A visitor who only named this address must not read or replace what is learnt through it.
    addressee.left_in_chat = set_apart(addressee)
    addressee.save(update_fields=["left_in_chat"])
    return addressee


def _is_in_reach(contact: Contact, grant: Grant) -> bool:
    """Writing to them shows who they are. Someone whose mail was archived can be written to."""
    theirs = Conversation.objects.kept_for(grant).filter(contact=contact)
    return theirs.exists() or directory_of(grant).filter(id=contact.pk).exists()
