"""A handoff, an offer or a pick only flags its run. In the background, it becomes a question."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from agents.models import Outcome, Question, Run
from inbox.models import Conversation, Kind, Message
from retrieval.models import Document

BATCH = 100
# An offer that the customer has not taken up by then counts as a miss.
TIME_TO_CHOOSE = timedelta(minutes=10)


@transaction.atomic
def collect_handoffs(organization_id: int) -> bool:
    flagged = Run.objects.filter(organization_id=organization_id, awaits_collection=True)
    # Conversations before their runs, as everyone locks them.
    theirs = Conversation.objects.filter(id__in=flagged.values("conversation"))
    locked = theirs.select_for_update(no_key=True, skip_locked=True).values_list("id", flat=True)
    runs = {
        run.pk: run for run in flagged.filter(conversation__in=list(locked[:BATCH])).defer("steps")
    }
    handoffs = {id: run for id, run in runs.items() if run.outcome == Outcome.HANDED_OFF}
    replies = [run for id, run in sorted(runs.items()) if id not in handoffs]
    questions = [*_of_handoffs(handoffs), *_of_offers_and_picks(replies)]
    Question.objects.bulk_create(questions, ignore_conflicts=True)
    Run.objects.filter(id__in=runs).update(awaits_collection=False)
    return bool(runs)


def _of_handoffs(runs: dict[int, Run]) -> list[Question]:
    lines = Message.objects.filter(
        conversation__in=[run.conversation_id for run in runs.values()],
        run_id__in=runs,
        kind=Kind.ACTIVITY,
    )
    return [
        Question(
            organization_id=line.organization_id,
            conversation_id=line.conversation_id,
            message=line,
            through=runs[line.run_id or 0].through,
            asked_at=line.created_at,
            work_due_at=timezone.now(),
        )
        for line in lines.order_by("id")
    ]


def _of_offers_and_picks(runs: list[Run]) -> list[Question]:
    documents = Document.objects.filter(id__in=[run.picked_document_id or 0 for run in runs])
    existing = {None, *documents.values_list("id", flat=True)}
    return [
        Question(
            organization_id=run.organization_id,
            conversation_id=run.conversation_id or 0,
            message_id=run.through,
            picked_id=run.picked_document_id,
            was_offered_choices=run.picked_document_id is None,
            through=run.through,
            asked_at=run.started_at,
            work_due_at=timezone.now()
            if run.picked_document_id
            else run.started_at + TIME_TO_CHOOSE,
        )
        for run in runs
        if run.picked_document_id in existing
    ]
