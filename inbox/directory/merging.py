"""An operator says that two contacts are one person."""

from django.utils.translation import gettext as _

from audit.models import Event
from inbox.actions import state
from inbox.actions.merging import merge
from inbox.channels.gateway import contacts as gateways
from inbox.contacts import gateway_ids
from inbox.contacts.reach import contact_for
from inbox.contacts.verification import is_a_person
from inbox.models import Activity, Contact, Conversation
from inbox.privacy.deletion import atomic_despite_deadlocks, lock_contacts
from inbox.privacy.people import gateway_contacts_of
from tenants.errors import Conflict, Forbidden, NotFound, Refused
from tenants.models import Grant


@atomic_despite_deadlocks
def merge_contacts(grant: Grant, contact_id: int, other_id: int) -> Contact:
    """Folds the other into the first, for good. A repeat changes nothing."""
    gateways.take_turn(grant.organization_id)
    lock_contacts([contact_id, other_id])
    contact = contact_for(grant, contact_id)
    if was_merged_into(other_id, contact):
        return contact
    try:
        other = contact_for(grant, other_id)
    except NotFound:
        raise NotFound(field="other_id") from None
    check_mergeable(grant, contact, other)
    for side in (contact, other):
        _note_in_latest_conversation(side, grant)
    merge(other, contact, actor=grant.actor)
    return contact


def was_merged_into(other_id: int, contact: Contact) -> bool:
    merges = Event.objects.filter(
        organization_id=contact.organization_id,
        action="contact.merged",
        target_type=contact._meta.label_lower,
        target_id=contact.pk,
        data__merged_id=other_id,
    )
    return not Contact.objects.filter(id=other_id).exists() and merges.exists()


def check_mergeable(grant: Grant, contact: Contact, other: Contact) -> None:
    if contact == other:
        raise Refused("invalid", _("Choose another contact to merge with."), "other_id")
    if not (_is_wholly_in_reach(contact, grant) and _is_wholly_in_reach(other, grant)):
        message = _(
            "One of these contacts has conversations beyond your access. "
            "Ask someone who sees them all to merge them."
        )
        raise Forbidden("beyond_sites", message)
    if not (is_a_person(contact) and is_a_person(other)):
        raise Conflict("not_one_person", _("A group or a gateway cannot be merged."))
    if _inboxes_with_a_number(contact) & _inboxes_with_a_number(other):
        message = _(
            "These two write to one gateway from different numbers. "
            "Once merged, only one of the numbers would get your replies."
        )
        raise Conflict("two_numbers", message)


def _is_wholly_in_reach(contact: Contact, grant: Grant) -> bool:
    """Or one side's id would open the other's history where this operator has no say."""
    theirs = Conversation.objects.filter(contact=contact)
    beyond = theirs.exclude(id__in=theirs.kept_for(grant))
    entries = gateway_contacts_of(grant, contact)
    return not beyond.exists() and entries.count() == contact.gateway_contacts.count()


def _inboxes_with_a_number(contact: Contact) -> set[int]:
    return {
        entry.account_id
        for entry in contact.gateway_contacts.all()
        if gateway_ids.number_among(gateways.aliases_of(entry))
    }


def _note_in_latest_conversation(contact: Contact, grant: Grant) -> None:
    theirs = Conversation.objects.visible_to(grant).locked().filter(contact=contact)
    if conversation := theirs.order_by("last_message_at").last():
        state.add_activity(conversation, Activity.CONTACTS_MERGED, grant)
        state.save_and_announce(conversation)
