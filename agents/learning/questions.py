"""A gap's questions, the most typical first."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from django.db.models import F, Window
from django.db.models.functions import RowNumber

from agents.models import Gap, Question

QUESTIONS_READ = 30  # of each gap, the newest


def questions_of(gaps: Iterable[Gap]) -> dict[int, list[Question]]:
    """By the gap's id. In a gap that came back, those that brought it back lead."""
    by_id = {gap.pk: gap for gap in gaps}
    newest = (
        Question.objects.current()
        .filter(gap__in=by_id)
        .annotate(place=Window(RowNumber(), partition_by="gap", order_by=F("asked_at").desc()))
        .filter(place__lte=QUESTIONS_READ)
        .select_related("conversation__contact")
    )
    grouped: dict[int, list[Question]] = defaultdict(list)
    for question in newest.order_by("id"):
        grouped[question.gap_id or 0].append(question)
    return {id: _ordered(gap, grouped[id]) for id, gap in by_id.items()}


def is_since_closing(question: Question, gap: Gap) -> bool:
    return gap.closed_at is None or question.asked_at > gap.closed_at


def _ordered(gap: Gap, questions: list[Question]) -> list[Question]:
    def rank(question: Question) -> tuple[bool, float]:
        peers = [q.vector for q in questions if q.embedding_model == question.embedding_model]
        # Rounded, so that of two equals the earlier leads.
        typicality = round(float(np.sum(np.dot(peers, question.vector))), 3)
        return is_since_closing(question, gap), typicality

    return sorted(questions, key=rank, reverse=True)
