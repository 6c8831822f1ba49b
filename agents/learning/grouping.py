"""Puts each question in the gap whose questions it is most like on average, or in a new one."""

from datetime import timedelta
from heapq import nlargest
from statistics import fmean

from django.conf import settings
from django.db import transaction
from django.db.models import Avg
from django.utils import timezone
from pgvector.django import CosineDistance

from agents.learning.checking import await_check, lock_gaps
from agents.learning.offers import asked_through
from agents.learning.proposals import agreed_pick
from agents.learning.questions import questions_of
from agents.learning.wording import wording_of
from agents.local.vectors import embed
from agents.models import Gap, GapState, Question
from retrieval.questions.likeness import (
    Wording,
    adds_words,
    likeness,
    name_different_things,
    overlap,
    read,
)
from tenants.postgres.pool import release_connection

# A question's fit is its mean cosine with a gap's questions, plus a part of the words they share.
# Chosen on stackfaq-en and on shop wordings, for the best balance of purity and completeness.
MIN_MEAN_COSINE = 0.62  # about what a question needs that shares a fifth of its words
PER_OVERLAP = 0.3
MIN_FIT = MIN_MEAN_COSINE + PER_OVERLAP / 5
MIN_FIT_WHEN_SETTLED = 0.9
GAPS_COMPARED = 10
WORDINGS_JUDGED = 3  # of each
QUESTIONS_COMPARED = 10_000  # a site's newest
# A question whose worker died, or that could not be read, waits this long behind the others.
RETRY_DELAY = timedelta(seconds=60)


def group_next_question(organization_id: int) -> bool:
    question = _claim(organization_id)
    if question is None:
        return False
    text = wording_of(question)
    release_connection()
    # Capitals and the closing mark vary between typists, and would sway the embedder.
    vector = embed([text.lower().strip("?.! ")])[0].tolist() if text else None
    _place(question.pk, organization_id, text, vector)
    return True


@transaction.atomic
def _claim(organization_id: int) -> Question | None:
    due = Question.objects.filter(organization_id=organization_id, work_due_at__lte=timezone.now())
    question = due.select_for_update(skip_locked=True).order_by("work_due_at", "id").first()
    if question:
        due.filter(id=question.pk).update(work_due_at=timezone.now() + RETRY_DELAY)
    return question


@transaction.atomic
def _place(question_id: int, organization_id: int, text: str, vector: list[float] | None) -> None:
    lock_gaps(organization_id)
    waiting = Question.objects.filter(id=question_id, work_due_at__isnull=False)
    question = waiting.select_for_update().first()
    if question is None:  # erased meanwhile
        return
    # The customer took the offer up, or it was marked as wrong: this question stands for it.
    Question.objects.filter(
        conversation=question.conversation_id,
        was_offered_choices=True,
        through__range=(asked_through(question), question.through),
    ).exclude(id=question.pk).delete()
    if vector:
        question.gap_id = _gap_for(question, text, vector)
        question.gap = question.gap or Gap.objects.create(
            organization_id=organization_id,
            site_id=question.conversation.site_id,
            state=GapState.WATCHED,
        )
    gap, corrected = question.gap, question.corrected
    question.text, question.vector = text, vector
    question.embedding_model = settings.EMBEDDING_MODEL
    question.work_due_at = question.corrected = None
    question.save()
    if gap and corrected:
        await_check(gap, corrected)
    elif gap and gap.state == GapState.WATCHED and (not question.picked_id or agreed_pick(gap)):
        gap.state = GapState.OPEN
        gap.save()


def _gap_for(question: Question, text: str, vector: list[float]) -> int | None:
    """A pick is no miss, so it never brings a closed gap back."""
    comparable = Question.objects.current().filter(
        gap__site=question.conversation.site_id, embedding_model=settings.EMBEDDING_MODEL
    )
    if question.picked_id:
        comparable = comparable.exclude(gap__state=GapState.CLOSED)
    nearest = (
        Question.objects.filter(id__in=comparable.order_by("-id")[:QUESTIONS_COMPARED])
        .values_list("gap")
        .annotate(distance=Avg(CosineDistance("vector", vector)))
        .order_by("distance", "gap")
    )
    distances = dict(nearest[:GAPS_COMPARED])
    gaps = Gap.objects.filter(id__in=distances).order_by("id")
    members = questions_of(gaps)
    fits = {
        gap.pk: _fit(read(text), gap, 1 - distances[gap.pk], [read(q.text) for q in questions])
        for gap in gaps
        if (questions := members[gap.pk])
    }
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] >= MIN_FIT else None


def _fit(asked: Wording, gap: Gap, mean_cosine: float, members: list[Wording]) -> float:
    fit = mean_cosine + fmean(
        PER_OVERLAP * overlap(asked, member) - name_different_things(asked, member)
        for member in members
    )
    closest = nlargest(WORDINGS_JUDGED, members, key=lambda member: overlap(asked, member))
    if any(likeness(asked, member) for member in closest):
        return 2 + fit  # ahead of any gap that is merely on the same subject
    if gap.state not in (GapState.CLOSED, GapState.DISMISSED):
        return fit
    # Here a stray question would be hidden, or would fault an article that is sound.
    is_sure = fit >= MIN_FIT_WHEN_SETTLED and any(adds_words(asked, each) for each in closest)
    return fit if is_sure else 0


@transaction.atomic
def drop_empty_gaps(organization_id: int) -> None:
    """They are shown nowhere and hold no words, so this is only tidiness."""
    lock_gaps(organization_id)
    Gap.objects.filter(organization_id=organization_id, questions=None).delete()
