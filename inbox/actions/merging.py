"""Two contacts turn out to be one person."""

from typing import Any

from audit.trail import Actor, apply_changes, record
from inbox.actions import state
from inbox.contacts import chat_threads
from inbox.contacts.attributes import bounded
from inbox.contacts.gateway_ids import MERGED
from inbox.live.events import group_of_visitor
from inbox.models import Activity, Contact, Conversation, GatewayAlias, Owner, Status
from inbox.models.contact import ADDRESSES, vouching
from tenants.lib.after_commit import broadcast

# What the deadlines of a response target are worked out from.
CLOCKS = (
    *("needs_person_since", "person_replied_at", "reply_owed", "reply_owed_since"),
    *("sla_id", "sla_told"),
)


def merge(newcomer: Contact, contact: Contact, *, actor: Actor) -> None:
    """Folds the first into the second. The caller has locked both."""
    visitors = chat_threads.set_apart(newcomer) | chat_threads.set_apart(contact)
    theirs = Conversation.objects.locked().filter(contact=newcomer, archived_at=None)
    for conversation in theirs.exclude(status=Status.RESOLVED).order_by("id"):
        move(conversation, contact, conversation.thread_id)
    newcomer.conversations.update(contact=contact)
    newcomer.identities.update(contact=contact, was_merged=True)
    details = merged_details(newcomer, contact) | {
        "left_in_chat": visitors,
        # Or a blocked person would get through by writing under their other id.
        "is_blocked_everywhere": contact.is_blocked_everywhere or newcomer.is_blocked_everywhere,
        "blocked_site_ids": sorted({*contact.blocked_site_ids, *newcomer.blocked_site_ids}),
    }
    contact.save(update_fields=list(apply_changes(contact, details)))
    _move_gateway_entries(newcomer, contact)
    record("contact.merged", contact, actor=actor, merged_id=newcomer.pk)
    broadcast(group_of_visitor(newcomer.pk), {"type": "moved"})
    newcomer.delete()


def merged_details(newcomer: Contact, contact: Contact) -> dict[str, Any]:
    """The second's own, except that an address which was vouched for beats one that was claimed."""
    return {
        "name": contact.name or newcomer.name,
        **{name: getattr(contact, name) or getattr(newcomer, name) for name in ADDRESSES},
        **vouching(newcomer.vouched_addresses | contact.vouched_addresses),
        # Named first as well, so that it is the newcomer's that do not fit.
        "attributes": bounded(contact.attributes | newcomer.attributes | contact.attributes),
    }


def move(conversation: Conversation, contact: Contact, thread_id: str) -> None:
    """Into a thread of another contact. The caller has locked it and both contacts."""
    if conversation.status != Status.RESOLVED:
        place = conversation.thread_key | {"contact_id": contact.pk, "thread_id": thread_id}
        there = Conversation.objects.locked().filter(**place, archived_at=None)
        for other in there.exclude(status=Status.RESOLVED):
            _leave_one_open(*sorted([other, conversation], key=_claim_to_stay))
    conversation.contact, conversation.thread_id = contact, thread_id
    state.save_and_announce(conversation)


def _claim_to_stay(conversation: Conversation) -> tuple[bool, Any]:
    return bool(conversation.pending_action), conversation.last_message_at


def _leave_one_open(older: Conversation, newer: Conversation) -> None:
    was_waiting = older.has_unanswered or older.waits_for_the_team
    if was_waiting or older.owner == Owner.HUMAN:  # or the AI would speak over whoever has them
        _pass_on_people(older, newer)
    if was_waiting:
        _pass_on_wait(older, newer)
    if newer.needs_person_since is None and newer.is_with_the_team:
        _pass_on_clocks(older, newer)
    state.save_and_announce(newer)
    if older.has_unanswered:  # someone who is limited to their teams must be able to read it
        state.set_team(older, newer.team_id)
    state.set_resolved(older)
    state.add_activity(older, Activity.RESOLVED)
    state.save_and_announce(older)


def _pass_on_people(older: Conversation, newer: Conversation) -> None:
    """The team goes with the assignee, who may be unable to open another team's conversation."""
    is_in_a_queue = newer.is_with_the_team and newer.team_id is not None
    if newer.assignee_id is None and (older.assignee_id or not is_in_a_queue):
        state.set_team(newer, older.team_id or newer.team_id)
        newer.wanted_assignee_id = older.wanted_assignee_id
        if older.assignee:
            state.set_assignee(newer, older.assignee)
    state.give_to_people(newer)
    if older.owner == Owner.HUMAN:  # no new handoff, so no rule may undo a transfer
        newer.news.was_passed_to_people = False
    newer.taken_over_at = newer.taken_over_at or older.taken_over_at
    newer.raise_priority(older.priority)


def _pass_on_wait(older: Conversation, newer: Conversation) -> None:
    """The customer keeps their place in the queue."""
    state.call_the_team(newer)
    newer.waiting_since = min(filter(None, [older.waiting_since, newer.waiting_since]))
    newer.previous_id = newer.previous_id or older.pk  # where the team finds what was asked


def _pass_on_clocks(older: Conversation, newer: Conversation) -> None:
    for name in CLOCKS:
        setattr(newer, name, getattr(older, name))
    older.needs_person_since = None  # so that only one of them tells of a miss


def _move_gateway_entries(newcomer: Contact, contact: Contact) -> None:
    """An inbox has one entry for a contact. Its gateway goes on using the newcomer's id."""
    for entry in newcomer.gateway_contacts.all():
        kept = contact.gateway_contacts.filter(account_id=entry.account_id).first()
        if kept:
            entry.aliases.update(known=kept)
        else:
            entry.contact = contact
            entry.save(update_fields=["contact"])
        GatewayAlias.objects.get_or_create(
            organization_id=entry.organization_id,
            account_id=entry.account_id,
            value=f"{MERGED}{newcomer.pk}",
            defaults={"known": kept or entry},
        )
