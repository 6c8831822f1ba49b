"""A handoff only flags its run. Here, in the background, the run becomes a question."""

from django.db import transaction
from django.utils import timezone

from agents.models import Question, Run
from inbox.models import Conversation, Kind, Message

BATCH = 100


@transaction.atomic
def collect_handoffs(organization_id: int) -> bool:
    flagged = Run.objects.filter(organization_id=organization_id, awaits_collection=True)
    # Conversations before their runs, as everyone locks them.
    theirs = Conversation.objects.filter(id__in=flagged.values("conversation"))
    locked = theirs.select_for_update(no_key=True, skip_locked=True).values_list("id", flat=True)
    runs = {
        run.pk: run for run in flagged.filter(conversation__in=list(locked[:BATCH])).defer("steps")
    }
    lines = Message.objects.filter(
        conversation__in=[run.conversation_id for run in runs.values()],
        run_id__in=runs,
        kind=Kind.ACTIVITY,
    )
    questions = [
        Question(
            organization_id=organization_id,
            conversation_id=line.conversation_id,
            message=line,
            through=runs[line.run_id or 0].through,
            asked_at=line.created_at,
            work_due_at=timezone.now(),
        )
        for line in lines.order_by("id")
    ]
    Question.objects.bulk_create(questions, ignore_conflicts=True)
    Run.objects.filter(id__in=runs).update(awaits_collection=False)
    return bool(runs)
