"""The lists that an operator can work from. The URL names one as `?view=`."""

from dataclasses import dataclass
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from inbox.lists.ordering import LONGEST_WAITING, NEWEST, SOONEST_DUE, Order
from inbox.models import Conversation, Status
from inbox.models.conversation import IS_OPEN, IS_WAITING, WITH_THE_TEAM
from tenants.models import Grant, Member


@dataclass(frozen=True)
class Section:
    condition: Q
    order: Order = NEWEST
    heading: Any = ""


@dataclass(frozen=True)
class Queue:
    slug: str
    label: Any
    icon: str
    why_empty: Any
    sections: tuple[Section, ...]
    is_personal: bool = False

    def conversations(self, grant: Grant) -> QuerySet[Conversation]:
        """All of them, with no filter and no paging."""
        found = Conversation.objects.visible_to(grant)
        if self.is_personal:
            found = (
                found.filter(assignee_id=grant.pk) if isinstance(grant, Member) else found.none()
            )
        found = found.filter(reduce(or_, (section.condition for section in self.sections)))
        return self.sections[0].order.sort(found)

    def place_of(self, row: Conversation, section: int) -> str:
        return ",".join(map(str, [section, *self.sections[section].order.place_of(row)]))


ALL_OPEN = Queue(
    "open",
    _("All open"),
    "inbox",
    _("No conversation is open. One appears here as soon as a customer writes."),
    (Section(IS_OPEN),),
)
NEEDS_PERSON = Queue(
    "needs-person",
    _("Needs a person"),
    "hand",
    _("Nobody is waiting for the team. Handoffs and drafts to approve arrive here."),
    (Section(IS_OPEN & WITH_THE_TEAM & IS_WAITING, LONGEST_WAITING),),
)
DUE_SOON = Queue(
    "due-soon",
    _("About to be late"),
    "alarm-clock",
    _("No response target is late, or due within an hour."),
    (Section(Q(sla_due_at__lte=Now() + timedelta(hours=1)), SOONEST_DUE),),
)
QUEUES = [
    ALL_OPEN,
    NEEDS_PERSON,
    DUE_SOON,
    Queue(
        "mine",
        _("Mine"),
        "user",
        _("Nothing is assigned to you. Reply to a conversation to make it yours."),
        (
            Section(IS_OPEN & IS_WAITING, LONGEST_WAITING, _("Waiting on us")),
            Section(IS_OPEN & ~IS_WAITING, NEWEST, _("Waiting on the customer")),
        ),
        is_personal=True,
    ),
    Queue(
        "unassigned",
        pgettext_lazy("list of conversations", "Unassigned"),
        "circle-dashed",
        _("Every conversation that is with the team has someone."),
        (Section(IS_OPEN & WITH_THE_TEAM & Q(assignee=None)),),
    ),
    Queue(
        "ai",
        _("With the AI"),
        "sparkles",
        _("The AI is not handling any conversation right now."),
        (Section(IS_OPEN & ~WITH_THE_TEAM),),
    ),
    Queue(
        "snoozed",
        pgettext_lazy("list of conversations", "Snoozed"),
        "moon",
        _("Nothing is snoozed. A conversation waits here until its time, or the customer writes."),
        (Section(Q(status=Status.SNOOZED)),),
    ),
    Queue(
        "resolved",
        pgettext_lazy("list of conversations", "Resolved"),
        "circle-check",
        _("Conversations that you resolve are kept here."),
        (Section(Q(status=Status.RESOLVED)),),
    ),
]
SEARCH_RESULTS = Queue(
    "search",
    _("Search results"),
    "search",
    _("No name, e-mail, phone or message has all of those words. Try fewer of them."),
    (Section(Q()),),
)


def queues_of(grant: Grant) -> list[Queue]:
    """Those that their organization has a use for."""
    return [each for each in QUEUES if each is not DUE_SOON or grant.organization.has_targets]


def queue_named(slug: str | None) -> Queue:
    return next((queue for queue in QUEUES if queue.slug == slug), ALL_OPEN)
