"""Sorting the work: who has a conversation, when it comes back, and its labels."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, Actor, record
from inbox.access import colleagues_on
from inbox.actions import state
from inbox.actions.changing import changing, require_seen
from inbox.models import Activity, Conversation, Label, Labelling, Owner, Status
from tenants.errors import NotFound, Refused
from tenants.models import Grant, Member

LONGEST_SNOOZE = timedelta(days=366)
MAX_IN_BULK = 200


def assign(grant: Grant, conversation_id: int, member_id: int | None) -> None:
    """Giving it to a person takes it from the AI. None returns it to the team's queue."""
    with changing(grant, conversation_id) as conversation:
        assign_locked(conversation, grant, member_id)


def assign_locked(conversation: Conversation, grant: Grant, member_id: int | None) -> None:
    if member_id == conversation.assignee_id:
        return
    if member_id is None:
        unassign(conversation, grant.actor, by=grant)
        return
    member = colleagues_on(conversation).filter(id=member_id).first()
    if member is None:
        message = _("That person has no access to this conversation’s site or team.")
        raise Refused("invalid_assignee", message, "assignee_id")
    state.stop_ai(conversation)
    conversation.owner = Owner.HUMAN
    conversation.taken_over_at = conversation.taken_over_at or timezone.now()
    give_to(conversation, member, grant)


def give_to(conversation: Conversation, member: Member, by: Grant | None = None) -> None:
    state.set_assignee(conversation, member, by)
    state.add_activity(conversation, Activity.ASSIGNED, by, particulars={"assignee": str(member)})
    actor = by.actor if by else SYSTEM
    record("conversation.assigned", conversation, actor=actor, member_id=member.pk)


def snooze(
    grant: Grant, conversation_id: int, until: datetime | None, *, seen: int | None = None
) -> None:
    """It ends then, or as soon as the customer writes."""
    if until and not timezone.now() < until <= timezone.now() + LONGEST_SNOOZE:
        message = _("Choose a time in the future, at most a year from now.")
        raise Refused("invalid", message, "snoozed_until")
    with changing(grant, conversation_id) as conversation:
        if (conversation.status, conversation.snoozed_until) == (Status.SNOOZED, until):
            return
        require_seen(conversation, seen)
        state.set_open(conversation)
        conversation.status, conversation.snoozed_until = Status.SNOOZED, until
        activity = Activity.SNOOZED_UNTIL if until else Activity.SNOOZED
        state.add_activity(conversation, activity, grant, particulars=until and {"until": until})
        record("conversation.snoozed", conversation, actor=grant.actor, until=until)


def relabel(
    grant: Grant,
    conversation_id: int,
    *,
    add: Collection[Label] = (),
    remove: Collection[Label] = (),
) -> None:
    with changing(grant, conversation_id) as conversation:
        present = set(conversation.labels.all())
        added, removed = set(add) - present, present.intersection(remove)
        if not added and not removed:
            return
        Labelling.objects.filter(conversation=conversation, label__in=removed).delete()
        Labelling.objects.bulk_create(
            Labelling(organization_id=grant.organization_id, conversation=conversation, label=label)
            for label in added
        )
        record(
            "conversation.labelled",
            conversation,
            actor=grant.actor,
            added=sorted(label.pk for label in added),
            removed=sorted(label.pk for label in removed),
        )


def in_bulk(conversation_ids: Collection[int], action: Callable[[int], None]) -> dict[int, Refused]:
    """One transaction each, so that a refusal stops no other. Returns the refusals."""
    if len(conversation_ids) > MAX_IN_BULK:
        message = _("Choose at most %(limit)d conversations at a time.") % {"limit": MAX_IN_BULK}
        raise Refused("too_many", message, "ids")
    refusals = {}
    for conversation_id in sorted(set(conversation_ids)):
        try:
            with transaction.atomic():
                action(conversation_id)
        except NotFound:
            refusals[conversation_id] = Refused("not_found", _("Not found."))
        except Refused as refusal:
            refusals[conversation_id] = refusal
    return refusals


def follow_member(member: Member, actor: Actor, **kwargs: Any) -> None:
    """What a member can no longer open goes back to the team."""
    theirs = Conversation.objects.locked().filter(assignee=member).exclude(status=Status.RESOLVED)
    if member.is_active:
        within_reach = Conversation.objects.kept_for(member).filter(id=OuterRef("id"))
        theirs = theirs.exclude(Exists(within_reach))
    for conversation in theirs.order_by("id"):
        unassign(conversation, actor)
        state.save_and_announce(conversation)


def unassign(conversation: Conversation, actor: Actor, by: Grant | None = None) -> None:
    if by:
        conversation.wanted_assignee = None
    if isinstance(by, Member) and by.pk == conversation.assignee_id:
        conversation.passed_on_by = by
    conversation.assignee = None
    state.add_activity(conversation, Activity.UNASSIGNED, by)
    record("conversation.unassigned", conversation, actor=actor)
