"""Two contacts turn out to be one person."""

from audit.trail import Actor, record
from inbox.actions import state
from inbox.contacts.attributes import bounded
from inbox.models import Activity, Contact, Conversation, Owner, Status


def merge(newcomer: Contact, contact: Contact, *, actor: Actor) -> None:
    """Folds the first into the second. The caller has locked both."""
    unresolved = Conversation.objects.locked().filter(archived_at=None)
    unresolved = unresolved.exclude(status=Status.RESOLVED)
    for newer in unresolved.filter(contact=newcomer):
        for older in unresolved.filter(**newer.thread_key | {"contact_id": contact.pk}):
            if older.has_unanswered or older.waits_for_the_team:
                state.call_the_team(newer)
            if older.owner == Owner.HUMAN:  # or the AI would speak over whoever has them
                state.give_to_people(newer)
                newer.assignee_id = newer.assignee_id or older.assignee_id
                newer.taken_over_at = newer.taken_over_at or older.taken_over_at
            state.set_resolved(older)
            state.add_activity(older, Activity.RESOLVED)
            state.save_and_announce(older)
        state.save_and_announce(newer)
    newcomer.conversations.update(contact=contact)
    newcomer.identities.update(contact=contact)
    # Or a blocked person would get through by writing under their other id.
    contact.is_blocked_everywhere |= newcomer.is_blocked_everywhere
    contact.blocked_site_ids = sorted({*contact.blocked_site_ids, *newcomer.blocked_site_ids})
    contact.attributes = bounded(newcomer.attributes | contact.attributes)
    contact.save(update_fields=["is_blocked_everywhere", "blocked_site_ids", "attributes"])
    their_inboxes = contact.gateway_contacts.values("account")
    newcomer.gateway_contacts.exclude(account__in=their_inboxes).update(contact=contact)
    record("contact.merged", contact, actor=actor, merged_id=newcomer.pk)
    newcomer.delete()
