"""A customer who changes number stays the same contact. The caller has opened a transaction."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.actions.intake import repeated
from inbox.actions.merging import merge
from inbox.channels.events import Renumbering
from inbox.contacts.identities import add_identities, lock_known
from inbox.contacts.phones import digits_of
from inbox.models import (
    Author,
    ChannelAccount,
    Contact,
    Conversation,
    Identity,
    Kind,
    Route,
)
from inbox.models.contact import FORMER

CLOCK_SLACK = timedelta(minutes=5)


def renumber(account: ChannelAccount, change: Renumbering) -> None:
    organization_id, channel = account.organization_id, account.kind
    contact = lock_known(organization_id, channel, change.old_ids)
    if contact is None or repeated(organization_id, Author.SYSTEM, change.external_id):
        return
    changed_at = min(datetime.fromtimestamp(change.timestamp, UTC), timezone.now())
    holder = lock_known(organization_id, channel, change.new_ids)
    # An older contact with the new number is whoever had that number before.
    if holder and holder != contact and holder.created_at >= changed_at - CLOCK_SLACK:
        merge(holder, contact, actor=SYSTEM)  # their first message overtook this news
    elif holder and holder != contact:
        _take_number_from(holder, channel, change.new_ids)
    identities = Identity.objects.filter(organization_id=organization_id, channel=channel)
    identities.filter(external_id__in=change.new_ids).exclude(contact=contact).delete()
    add_identities(contact, channel, change.new_ids)
    _give_up(contact, channel, change.retired_ids, changed_at)
    if change.phone or change.retired_ids:
        contact.phone = contact.vouched_phone = change.phone
        contact.save(update_fields=["phone", "vouched_phone"])
    _redirect(contact, channel, change, changed_at)
    record("contact.renumbered", contact, actor=SYSTEM)


def free_recycled_number(account: ChannelAccount, ids: list[str]) -> None:
    """A new user id on a number whose holder wrote to us under another one is a new person."""
    organization_id, channel = account.organization_id, account.kind
    user_id, *numbers = ids
    if user_id.isdecimal() or not numbers or lock_known(organization_id, channel, [user_id]):
        return
    holder = lock_known(organization_id, channel, numbers)
    # Another business account of ours would know the same person by another user id.
    wrote_here = holder and holder.conversations.filter(route__account=account).exists()
    if holder and wrote_here and _user_id_of(holder, channel):
        _take_number_from(holder, channel, numbers)


def _give_up(contact: Contact, channel: str, ids: list[str], moment: datetime) -> None:
    """The number is free for someone else, but what it sent until then is still theirs."""
    identities = Identity.objects.filter(organization_id=contact.organization_id, channel=channel)
    identities.filter(contact=contact, external_id__in=ids).delete()
    former = [FORMER + id for id in ids]
    identities.filter(external_id__in=former).delete()
    add_identities(contact, channel, former)
    identities.filter(external_id__in=former).update(given_up_at=moment)


def _take_number_from(holder: Contact, channel: str, ids: list[str]) -> None:
    """Or what is written to its former holder would reach the new one."""
    holder.identities.filter(channel=channel, external_id__in=ids).delete()
    if digits_of(holder.phone) in ids:
        holder.phone = holder.vouched_phone = ""
        holder.save(update_fields=["phone", "vouched_phone"])
    routes = Route.objects.filter(
        conversation__contact=holder, recipient__in=[f"+{id}" for id in ids]
    )
    if user_id := _user_id_of(holder, channel):
        routes.update(recipient=user_id)
    else:
        routes.delete()
    record("contact.renumbered", holder, actor=SYSTEM)


def _user_id_of(contact: Contact, channel: str) -> str:
    ids = contact.identities.filter(channel=channel, given_up_at=None).values_list(
        "external_id", flat=True
    )
    return next((id for id in ids.order_by("-id") if not id.isdecimal()), "")


def _redirect(contact: Contact, channel: str, change: Renumbering, changed_at: datetime) -> None:
    theirs = Conversation.objects.locked().filter(contact=contact, channel=channel)
    conversations = list(theirs.filter(archived_at=None).order_by("id"))
    routes = Route.objects.filter(conversation__in=conversations)
    routes.update(recipient=change.reply_to)
    routes.filter(last_sent_at__lt=changed_at).update(last_sent_at=changed_at)
    for conversation in conversations[-1:]:
        text = _("The customer changed their number")
        state.add_message(
            conversation,
            Author.SYSTEM,
            text,
            kind=Kind.ACTIVITY,
            private=True,
            external_id=change.external_id,
        )
        state.save_and_announce(conversation)
