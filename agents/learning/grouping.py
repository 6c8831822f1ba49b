"""Puts each question in the gap whose questions it is most like on average, or in a new one."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Avg
from django.utils import timezone
from pgvector.django import CosineDistance

from agents.learning.checking import await_check, lock_gaps
from agents.learning.wording import wording_of
from agents.local.vectors import embed
from agents.models import Gap, Question
from tenants.postgres.pool import release_connection

# Chosen on stackfaq-en's even questions, for the best balance of purity and completeness.
MIN_MEAN_COSINE = 0.62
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
    if vector:
        site_id = question.conversation.site_id
        question.gap = _nearest_gap(site_id, vector) or Gap.objects.create(
            organization_id=organization_id, site_id=site_id
        )
        if question.corrected:
            await_check(question.gap, question.corrected)
    question.text, question.vector = text, vector
    question.embedding_model = settings.EMBEDDING_MODEL
    question.work_due_at = question.corrected = None
    question.save()


def _nearest_gap(site_id: int, vector: list[float]) -> Gap | None:
    comparable = Question.objects.current().filter(
        gap__site=site_id, embedding_model=settings.EMBEDDING_MODEL
    )
    nearest = (
        Question.objects.filter(id__in=comparable.order_by("-id")[:QUESTIONS_COMPARED])
        .values("gap")
        .annotate(distance=Avg(CosineDistance("vector", vector)))
        .order_by("distance", "gap")
        .first()
    )
    if nearest is None or 1 - nearest["distance"] < MIN_MEAN_COSINE:
        return None
    return Gap.objects.get(id=nearest["gap"])


@transaction.atomic
def drop_empty_gaps(organization_id: int) -> None:
    """They are shown nowhere and hold no words, so this is only tidiness."""
    lock_gaps(organization_id)
    Gap.objects.filter(organization_id=organization_id, questions=None).delete()
