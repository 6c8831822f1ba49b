"""A blocked person's messages are still stored, but reach neither the AI nor a queue."""

from django.db import transaction
from django.utils.translation import gettext as _

from audit.trail import record
from inbox.access import contacts_of
from inbox.actions import state
from inbox.models import Activity, Contact, Conversation, Status
from inbox.models.conversation import ConversationQuerySet
from tenants.errors import Forbidden, NotFound
from tenants.models import Grant


@transaction.atomic
def block(grant: Grant, contact_id: int) -> None:
    """On every site that the operator reaches. Their open conversations there are resolved."""
    contact = _lock_contact(grant, contact_id)
    unresolved = _on_their_sites(contact, grant).exclude(status=Status.RESOLVED)
    if unresolved.exclude(id__in=unresolved.visible_to(grant)).exists():
        message = _(
            "This person has an open conversation outside your teams. "
            "Ask someone who sees it to block them."
        )
        raise Forbidden("beyond_teams", message)
    if grant.site_ids is None:
        contact.is_blocked_everywhere = True
    else:
        contact.blocked_site_ids = sorted({*contact.blocked_site_ids, *grant.site_ids})
    for conversation in _save(contact, grant, Activity.BLOCKED):
        if conversation.status != Status.RESOLVED:
            state.set_resolved(conversation)
        state.save_and_announce(conversation)


@transaction.atomic
def unblock(grant: Grant, contact_id: int) -> None:
    """What they wrote meanwhile goes to the team."""
    contact = _lock_contact(grant, contact_id)
    if not contact.is_blocked_everywhere and not any(
        map(grant.sees_site, contact.blocked_site_ids)
    ):
        return
    if contact.is_blocked_everywhere and grant.site_ids is not None:
        message = _("This person is blocked on every site, and your access is limited to some.")
        raise Forbidden("beyond_sites", message)
    contact.is_blocked_everywhere = False
    contact.blocked_site_ids = [id for id in contact.blocked_site_ids if not grant.sees_site(id)]
    for conversation in _save(contact, grant, Activity.UNBLOCKED):
        state.revive_questions(conversation)
        if conversation.has_unanswered:
            state.call_the_team(conversation)
        state.save_and_announce(conversation)


def _lock_contact(grant: Grant, contact_id: int) -> Contact:
    # Before any conversation, in the order that intake locks them.
    if contact := contacts_of(grant).select_for_update(no_key=True).filter(id=contact_id).first():
        return contact
    raise NotFound


def _on_their_sites(contact: Contact, grant: Grant) -> ConversationQuerySet:
    """A block holds for a whole site, and so for the conversations of other teams too."""
    return Conversation.objects.filter(contact=contact, site__in=grant.sites(), archived_at=None)


def _save(contact: Contact, grant: Grant, activity: Activity) -> list[Conversation]:
    """Returns, locked, each conversation that a new message of theirs could go to."""
    contact.save(update_fields=["is_blocked_everywhere", "blocked_site_ids"])
    record(f"contact.{activity.value}", contact, actor=grant.actor, site_ids=grant.site_ids)
    theirs = _on_their_sites(contact, grant).locked()
    # An unresolved one has no resolved_at, and so comes last.
    latest = {tuple(each.thread_key.values()): each for each in theirs.order_by("resolved_at")}
    for conversation in latest.values():
        state.add_activity(conversation, activity, grant)
    return list(latest.values())
