"""A customer who changes number stays the same contact. The caller has opened a transaction."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.actions.identities import add_identities, lock_known
from inbox.actions.intake import repeated
from inbox.channels.adapter import Renumbering
from inbox.models import (
    Activity,
    Author,
    ChannelAccount,
    Contact,
    Conversation,
    Identity,
    Kind,
    Route,
    Status,
)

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
        _merge(holder, contact)
    identities = Identity.objects.filter(organization_id=organization_id, channel=channel)
    identities.filter(external_id__in=change.new_ids).exclude(contact=contact).delete()
    add_identities(contact, channel, change.new_ids)
    identities.filter(contact=contact, external_id__in=change.retired_ids).delete()
    if change.phone or change.retired_ids:
        contact.phone = change.phone
        contact.save(update_fields=["phone"])
    _redirect(contact, channel, change, changed_at)
    record("contact.renumbered", contact, actor=SYSTEM)


def _redirect(contact: Contact, channel: str, change: Renumbering, changed_at: datetime) -> None:
    theirs = Conversation.objects.locked().filter(contact=contact, channel=channel)
    conversations = list(theirs.filter(archived_at=None).order_by("id"))
    routes = Route.objects.filter(conversation__in=conversations)
    routes.update(recipient=change.reply_to)
    routes.filter(last_sent_at__lt=changed_at).update(last_sent_at=changed_at)
    for conversation in conversations[-1:]:
        text = _("The customer changed their number")
        fields = {"kind": Kind.ACTIVITY, "private": True, "external_id": change.external_id}
        state.add_message(conversation, Author.SYSTEM, text, files=(), **fields)
        state.save_and_announce(conversation)


def _merge(newcomer: Contact, contact: Contact) -> None:
    """A message from the new number overtook the news of the change."""
    unresolved = Conversation.objects.locked().filter(archived_at=None)
    unresolved = unresolved.exclude(status=Status.RESOLVED)
    for newer in unresolved.filter(contact=newcomer):
        for older in unresolved.filter(contact=contact, site=newer.site_id, channel=newer.channel):
            if older.has_unanswered or older.waits_for_the_team:
                state.call_the_team(newer)
            state.set_resolved(older)
            state.add_activity(older, Activity.RESOLVED)
            state.save_and_announce(older)
        state.save_and_announce(newer)
    newcomer.conversations.update(contact=contact)
    newcomer.identities.update(contact=contact)
    record("contact.merged", contact, actor=SYSTEM, merged_id=newcomer.pk)
    newcomer.delete()
