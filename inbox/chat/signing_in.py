"""A visitor signs in, and what they had just written follows them."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.actions.merging import merged_details, move
from inbox.chat.visitors import Visitor
from inbox.contacts.chat_threads import SIGNED_IN, has_contact_alone
from inbox.contacts.identities import lock_contact, lock_known, take_news
from inbox.models import Activity, Contact
from inbox.models.contact import ADDRESSES

# An older conversation may be that of someone else who used this browser.
FOLLOWS_WITHIN = timedelta(days=1)


def sign_in(customer: Visitor, anonymous: Visitor | None) -> None:
    """Someone new is stored only once they have written. Repeating it changes nothing."""
    try:
        _sign_in(customer, anonymous)
    except IntegrityError:  # another tab made their contact first
        _sign_in(customer, anonymous)


@transaction.atomic
def _sign_in(customer: Visitor, anonymous: Visitor | None) -> None:
    if anonymous and _bring_along(anonymous, customer):
        return
    if (contact := _lock(customer)) and (changed := take_news(contact, customer.sender)):
        record("contact.updated", contact, actor=SYSTEM, fields=sorted(changed))


def _bring_along(anonymous: Visitor, customer: Visitor) -> bool:
    """Its holder could read these conversations already, and the token opens them no longer."""
    site, stranger = customer.site, _lock(anonymous)
    # A visitor whom the team has merged with someone stays that person.
    is_free = stranger and (
        has_contact_alone(stranger, anonymous.thread_id) or stranger == customer.contact
    )
    if not stranger or not is_free or stranger.is_blocked_on(site.pk):
        return False
    recent = anonymous.conversations().filter(last_message_at__gt=timezone.now() - FOLLOWS_WITHIN)
    if not recent.exists():
        return False
    contact = lock_contact(site.organization, site, customer.sender)
    if contact.is_blocked_on(site.pk):
        return False
    _fill_gaps(contact, stranger)
    for conversation in recent.select_for_update(no_key=True).order_by("id"):
        state.add_activity(conversation, Activity.SIGNED_IN)
        move(conversation, contact, SIGNED_IN)
        record("conversation.signed_in", conversation, actor=SYSTEM, contact_id=contact.pk)
    if stranger != contact and not stranger.conversations.exists():
        stranger.delete()
    return True


def _fill_gaps(contact: Contact, stranger: Contact) -> None:
    """Only as claims, for the team to read: someone else may have been at this browser."""
    merged = merged_details(stranger, contact)
    gaps = {name: merged[name] for name in ("name", *ADDRESSES) if not getattr(contact, name)}
    Contact.objects.filter(id=contact.pk).update(**gaps, attributes=merged["attributes"])


def _lock(visitor: Visitor) -> Contact | None:
    sender = visitor.sender
    return lock_known(visitor.site.organization_id, sender.id_channel, [sender.external_id])
