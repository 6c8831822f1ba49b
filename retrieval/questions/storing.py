"""Checks and saves them."""

from collections.abc import Iterable

from django.db.models import Func, IntegerField, Sum
from django.utils.translation import gettext as _

from audit.trail import Actor, record
from retrieval.models import (
    MAX_QUESTION_LENGTH,
    QUESTIONS_PER_DOCUMENT,
    QUESTIONS_PER_ORGANIZATION,
    Document,
)
from tenants.errors import Refused
from tenants.lib.text import fold, storable


def set_questions(document: Document, typed: Iterable[str], actor: Actor) -> None:
    """For a locked document. It holds from the next search."""
    questions = check_questions(document, typed, document.organization_id)
    if questions != document.questions:
        document.questions = questions
        document.save(update_fields=["questions", "updated_at"])
        # Only the count: they may be a customer's words, and the trail outlives an erasure.
        record("document.changed", document, actor=actor, changes={}, questions=len(questions))


def check_questions(document: Document, typed: Iterable[str], organization_id: int) -> list[str]:
    """Returns them as they would be stored."""
    questions = distinct(typed)
    if any(len(question) > MAX_QUESTION_LENGTH for question in questions):
        raise _over(_("A question may have %(limit)d characters."), MAX_QUESTION_LENGTH)
    if len(questions) > QUESTIONS_PER_DOCUMENT:
        raise _over(_("A document may have %(limit)d questions."), QUESTIONS_PER_DOCUMENT)
    added = len(questions) - len(document.questions)
    if added > 0 and _count_all(organization_id) + added > QUESTIONS_PER_ORGANIZATION:
        message = _("Your documents may have %(limit)d questions in all.")
        raise _over(message, QUESTIONS_PER_ORGANIZATION)
    return questions


def distinct(typed: Iterable[str]) -> list[str]:
    """Each on one line. Of those that differ only in case, accents or closing mark, the first."""
    kept: dict[str, str] = {}
    for question in filter(None, (" ".join(storable(each).split()) for each in typed)):
        kept.setdefault(fold(question).rstrip("?!. "), question)
    return list(kept.values())


def _count_all(organization_id: int) -> int:
    documents = Document.objects.filter(organization_id=organization_id).exclude(questions=[])
    size = Func("questions", function="cardinality", output_field=IntegerField())
    return int(documents.aggregate(count=Sum(size, default=0))["count"])


def _over(message: str, limit: int) -> Refused:
    return Refused("max_length", message % {"limit": limit}, "questions")
