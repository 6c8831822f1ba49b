"""A conversation's status, priority, assignee and labels.

Each follows Chatwoot only when it has changed there, so a second run undoes nothing done here.
"""

from typing import Any

from django.utils import timezone

from inbox.imports.chatwoot.records import Thread
from inbox.models import Conversation, Label, Labelling, Owner, Status
from tenants.models import Member

Triage = dict[str, Any]


def triage_of(thread: Thread, assignee: Member | None, labels: dict[str, Label]) -> Triage:
    until = thread.snoozed_until if thread.status == Status.SNOOZED else None
    return {
        "status": [thread.status.value, until and until.isoformat()],
        "priority": thread.priority.value,
        "assignee": assignee and assignee.pk,
        "labels": sorted({labels[name].pk or 0 for name in thread.labels if name in labels}),
    }


def follow(conversation: Conversation, thread: Thread, was: Triage, now: Triage) -> None:
    if now["status"] != was.get("status"):
        _set_status(conversation, thread)
    if now["priority"] != was.get("priority"):
        conversation.priority = now["priority"]
    if now["assignee"] != was.get("assignee") and conversation.assignee_id == was.get("assignee"):
        conversation.owner, conversation.assignee_id = Owner.HUMAN, now["assignee"]
    before, after = set(was.get("labels", ())), set(now["labels"])
    Labelling.objects.filter(conversation=conversation, label__in=before - after).delete()
    place = {"organization_id": conversation.organization_id, "conversation": conversation}
    added = [Labelling(**place, label_id=id) for id in after - before]
    Labelling.objects.bulk_create(added, ignore_conflicts=True)


def _set_status(conversation: Conversation, thread: Thread) -> None:
    conversation.status = thread.status
    conversation.snoozed_until = conversation.resolved_at = conversation.waiting_since = None
    if thread.status == Status.RESOLVED:
        conversation.resolved_at = thread.active_at or conversation.last_message_at
    elif thread.status == Status.SNOOZED:
        if thread.snoozed_until and thread.snoozed_until <= timezone.now():
            conversation.status = Status.OPEN
        else:
            conversation.snoozed_until = thread.snoozed_until
