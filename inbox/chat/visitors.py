"""Who is at the chat: a random token that their browser keeps, or a JWT that the shop signed."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from inbox.chat.tokens import customer_in
from inbox.contacts.chat_threads import SIGNED_IN
from inbox.contacts.identities import Sender, find_contact
from inbox.models import Channel, Contact, Conversation, Kind, Message
from tenants.access import find_site
from tenants.errors import NotFound, Refused
from tenants.lib.rates import network_of
from tenants.models import Site
from tenants.models.organization import DEFAULT_SITE

TOKEN = re.compile(r"[0-9a-f]{64}")
SLUG = re.compile(r"[a-z0-9_-]{1,50}")


class NoToken(Refused):
    status = 401

    def __init__(self) -> None:
        super().__init__("no_token", _("Reload the page and try again."))


def find_chat(slug: str, site_slug: str) -> Site:
    """A chat that is off looks like one that never existed."""
    site_slug = site_slug or DEFAULT_SITE
    is_well_formed = SLUG.fullmatch(slug) and SLUG.fullmatch(site_slug)
    site = find_site(slug, site_slug) if is_well_formed else None
    if site and site.organization.chat_enabled:
        return site
    raise NotFound(_("This chat is not available."))


@dataclass(frozen=True)
class Visitor:
    site: Site
    sender: Sender
    # An anonymous contact's external id. Operators and webhooks see it, and it opens nothing.
    digest: str
    # Leads the external ids of their messages, which keeps those apart from everybody else's.
    namespace: str
    address: str

    @classmethod
    def holding(cls, token: str, site: Site, address: str) -> "Visitor":
        customer = customer_in(token, site.organization_id) if "." in token else None
        if not customer and not TOKEN.fullmatch(token):
            raise NoToken
        name = f"customer:{customer.external_id}" if customer else token
        digest = _digest(f"visitor:{site.organization_id}:{name}")
        return cls(
            site,
            sender=customer or Sender(Channel.CHAT.value, digest),
            digest=digest,
            namespace=f"chat:{_digest(f'messages:{site.pk}:{name}')[:32]}:",
            address=address_key(site, address),
        )

    @property
    def is_signed_in(self) -> bool:
        return self.sender.is_vouched

    @property
    def thread_id(self) -> str:
        """Keeps a token to its own thread, whomever its contact is merged with."""
        return SIGNED_IN if self.is_signed_in else self.digest

    @cached_property
    def contact(self) -> Contact | None:
        """None until they write."""
        channel, id = self.sender.id_channel, self.sender.external_id
        return find_contact.first(self.site.organization_id, channel, id)

    def conversations(self) -> QuerySet[Conversation]:
        if self.contact is None:
            return Conversation.objects.none()
        return Conversation.objects.filter(
            organization_id=self.site.organization_id,
            contact=self.contact,
            site=self.site,
            channel=Channel.CHAT,
            thread_id=self.thread_id,
            archived_at=None,
        )

    def messages(self) -> QuerySet[Message]:
        """Everything that a visitor is ever shown comes through here."""
        return Message.objects.filter(
            conversation_id__in=list(self.conversations().values_list("id", flat=True)),
            private=False,
            kind__in=[Kind.TEXT, Kind.NOTICE],
        )


def address_key(site: Site, address: str) -> str:
    return f"{site.organization_id}:{network_of(address)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
