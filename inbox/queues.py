"""The lists that an operator can work from. The URL names one as `?view=`."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, F, Q, QuerySet, When
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from inbox.models import Conversation, Owner, Priority, Status
from tenants.models import Grant

_IS_OPEN = Q(status=Status.OPEN)
_NEEDS_PERSON = Q(owner=Owner.HUMAN) | Q(has_draft=True)
_PRIORITY_RANK = Case(*(When(priority=name, then=n) for n, name in enumerate(Priority.values)))


@dataclass(frozen=True)
class Queue:
    slug: str
    label: Any
    icon: str
    condition: Q
    why_empty: Any
    ordering: tuple[Any, ...] = ("-last_message_at", "-id")

    def conversations(self, grant: Grant) -> QuerySet[Conversation]:
        matching = Conversation.objects.visible_to(grant).filter(self.condition)
        return matching.select_related("contact", "assignee__user").order_by(*self.ordering)


ALL_OPEN = Queue(
    "open",
    _("All open"),
    "inbox",
    _IS_OPEN,
    _("No conversation is open. One appears here as soon as a customer writes."),
)
QUEUES = [
    ALL_OPEN,
    Queue(
        "needs-person",
        _("Needs a person"),
        "hand",
        _IS_OPEN & _NEEDS_PERSON,
        _("Nobody is waiting for the team. Handoffs and drafts to approve arrive here."),
        (_PRIORITY_RANK.desc(), F("waiting_since").asc(nulls_last=True), "id"),
    ),
    Queue(
        "ai",
        _("With the AI"),
        "sparkles",
        _IS_OPEN & ~_NEEDS_PERSON,
        _("The AI is not handling any conversation right now."),
    ),
    Queue(
        "snoozed",
        pgettext_lazy("list of conversations", "Snoozed"),
        "moon",
        Q(status=Status.SNOOZED),
        _("Nothing is set aside. A snoozed conversation waits here until the customer writes."),
    ),
    Queue(
        "resolved",
        pgettext_lazy("list of conversations", "Resolved"),
        "circle-check",
        Q(status=Status.RESOLVED),
        _("Conversations that you resolve are kept here."),
    ),
]


def queue_named(slug: str | None) -> Queue:
    return next((queue for queue in QUEUES if queue.slug == slug), ALL_OPEN)


def count_queues(grant: Grant) -> list[tuple[Queue, int]]:
    counters = {queue.slug: Count("id", filter=queue.condition) for queue in QUEUES}
    counts = Conversation.objects.visible_to(grant).aggregate(**counters)
    return [(queue, counts[queue.slug]) for queue in QUEUES]
