"""Who is free for another conversation, and which of them gets it."""

from dataclasses import dataclass
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from inbox.access import active_members
from inbox.lists.selection import CountOf
from inbox.models import Conversation
from inbox.models.conversation import IS_OPEN, reach_of
from tenants.models import Availability, Member, Membership, OpenInbox, Organization, Routing


@dataclass(frozen=True)
class Candidate:
    """An available member who is under their capacity."""

    member: Member
    load: int
    # The balanced teams that they take work from: none while they count as absent.
    team_ids: list[int]

    @property
    def may_get(self) -> Q:
        """Someone whom a rule names need not be in the team, or have the inbox open."""
        member = self.member
        wanted = Q(team_id__in=self.team_ids) | Q(wanted_assignee=member)
        return wanted & ~Q(passed_on_by=member) & reach_of(member)


def free_members(organization: Organization) -> list[Candidate]:
    theirs = Conversation.objects.filter(
        IS_OPEN, organization=organization, assignee=OuterRef("id"), archived_at=None
    )
    balanced = Membership.objects.filter(member=OuterRef("id"), team__routing=Routing.BALANCED)
    tabs = OpenInbox.objects.filter(member=OuterRef("id"), expires_at__gt=timezone.now())
    available = active_members(organization.pk).filter(availability=Availability.AVAILABLE)
    members = available.annotate(
        load=CountOf(theirs.values("id")),
        balanced=ArraySubquery(balanced.values("team_id")),
        is_present=Exists(tabs),
    )
    needs_presence = organization.routing_needs_presence
    return [
        Candidate(each, each.load, each.balanced if each.is_present or not needs_presence else [])
        for each in members
        if each.capacity is None or each.load < each.capacity
    ]


def best_for(conversation: Conversation, free: list[Candidate]) -> Member:
    """Whom a rule named, else whoever helped last, else whoever has the fewest conversations.

    One of them must be able to get it.
    """
    able = {f"able_{each.member.pk}": each for each in free}
    row = Conversation.objects.filter(id=conversation.pk)
    verdicts: Any = row.values(**{name: each.may_get for name, each in able.items()}).get()
    preferred = (conversation.wanted_assignee_id, _last_helper_id(conversation))
    return min(
        (each for name, each in able.items() if verdicts[name]),
        key=lambda each: (*(each.member.pk != id for id in preferred), each.load, each.member.pk),
    ).member


def _last_helper_id(conversation: Conversation) -> int | None:
    if conversation.last_assignee_id:
        return conversation.last_assignee_id
    theirs = Conversation.objects.filter(contact_id=conversation.contact_id, archived_at=None)
    helpers = theirs.annotate(helper=Coalesce("assignee", "last_assignee"))
    latest = helpers.filter(helper__isnull=False).order_by("-last_message_at")
    helper_id: int | None = latest.values_list("helper", flat=True).first()
    return helper_id
