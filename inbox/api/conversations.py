"""The API's filters and changes, in terms of the inbox's own lists and actions."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from inbox.access import labels_named, labels_of
from inbox.actions import operators, transfers, triage
from inbox.lists.queues import queue_named
from inbox.lists.selection import Selection
from inbox.models import Conversation, Identity
from tenants.access import site_for
from tenants.errors import Forbidden
from tenants.models import Grant, Role

# Each would let a client key work out what it is not shown.
OPERATORS_FILTERS = ("view", "assignee_id", "team_id", "label", "q", "period", "since", "until")
PLAIN_FILTERS = {"updated_since": "updated_at__gte", "status": "status", "assignee_id": "assignee"}


def conversations_matching(key: Grant, query: dict[str, Any]) -> QuerySet[Conversation]:
    for name in OPERATORS_FILTERS:
        if name in query and not key.has_role(Role.OPERATOR):
            raise Forbidden("wrong_role", _("This filter is for operators."), name)
    found = Selection(
        key,
        words=query.get("q", ""),
        site=site_for(key, query["site"]).slug if "site" in query else "",
        label=labels_named(key, [query["label"]], "label")[0].pk if "label" in query else None,
        priority=query.get("priority", ""),
        team=query.get("team_id"),
        **{name: query[name] for name in query.keys() & {"channel", "period", "since", "until"}},
    ).narrowed()
    if "view" in query:
        found &= queue_named(query["view"]).conversations(key)
    if "contact" in query:
        found = _of_contact(key, found, query["contact"])
    return found.filter(
        **{PLAIN_FILTERS[name]: query[name] for name in PLAIN_FILTERS.keys() & query}
    )


def _of_contact(key: Grant, found: QuerySet[Conversation], name: str) -> QuerySet[Conversation]:
    # Never both: one customer's external id may be another's id.
    known = Identity.objects.filter(organization_id=key.organization_id, external_id=name)
    if name.isascii() and name.isdigit() and not known.exists():
        return found.filter(contact__id=int(name))
    return found.filter(contact__in=known.values("contact"))


@transaction.atomic
def change_conversation(key: Grant, conversation_id: int, change: dict[str, Any]) -> None:
    """All of it or none."""
    status = "" if "snoozed_until" in change else change.get("status", "")
    operators.update(key, conversation_id, status=status, priority=change.get("priority", ""))
    if "snoozed_until" in change:
        triage.snooze(key, conversation_id, change["snoozed_until"])
    named = {
        field: labels_named(key, change[field], field)
        for field in ("labels", "add_labels", "remove_labels")
        if field in change
    }
    if named:
        add = {*named.get("labels", ()), *named.get("add_labels", ())}
        others = set(labels_of(key)) - add if "labels" in named else set()
        remove = others.union(named.get("remove_labels", ()))
        triage.relabel(key, conversation_id, add=add, remove=remove)
    # Last, since another team may put it out of the key's reach.
    if whose := {name: change[name] for name in change.keys() & {"team_id", "assignee_id"}}:
        transfers.reassign(key, conversation_id, whose)
