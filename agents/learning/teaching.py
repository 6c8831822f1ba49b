"""Adds a gap's wordings to an article's `questions`."""

import re

from django.utils import translation

from agents.learning.people import people_in
from agents.learning.questions import questions_of
from agents.models import Gap, Question
from inbox.models import Citation
from retrieval.access import may_change
from retrieval.actions import change_document
from retrieval.models import MAX_QUESTION_LENGTH, QUESTIONS_PER_DOCUMENT, Document
from retrieval.questions.likeness import without_personal_numbers
from retrieval.questions.storing import distinct
from tenants.models import Grant

WORDINGS_TAUGHT = 10  # at a time, the most typical


def teach(grant: Grant, gap: Gap, document_id: int) -> list[str]:
    """Returns those that were new. An admin who may not change the article adds none."""
    wordings = _wordings(gap)
    documents = Document.objects.visible_to(grant).select_for_update(no_key=True).order_by("id")
    added: list[str] = []
    involved = list(documents.filter(id__in={document_id, *_rivals(gap, list(wordings))}))
    if not any(each.pk == document_id and may_change(grant, each) for each in involved):
        return added
    for document in involved:
        had = document.questions
        if document.pk == document_id:
            # With no room at all, one is tried, so that the admin is told of the limit.
            room = max(1, min(WORDINGS_TAUGHT, QUESTIONS_PER_DOCUMENT - len(had)))
            added = distinct([*had, *wordings.values()])[len(had) :][:room]
            change_document(grant, document.pk, {"questions": had + added})
        elif may_change(grant, document):
            kept = [question for question in had if question not in wordings.values()]
            change_document(grant, document.pk, {"questions": kept})
    taught = [question.pk for question, wording in wordings.items() if wording in added]
    Question.objects.filter(id__in=taught).update(article=document_id)
    return added


def _wordings(gap: Gap) -> dict[Question, str]:
    """With the customers' details removed, by what is known of them now."""
    questions = questions_of([gap])[gap.pk]
    people = people_in(question.conversation for question in questions)
    with translation.override(gap.organization.language):
        redacted = {each: people[each.conversation_id].redact(each.text) for each in questions}
    tidied = {question: _without_marks(text) for question, text in redacted.items()}
    return {each: text for each, text in tidied.items() if 0 < len(text) <= MAX_QUESTION_LENGTH}


def _without_marks(text: str) -> str:
    words = " ".join(without_personal_numbers(text).split())
    return re.sub(r"[ ,]+(?=[,.?!])", "", words).strip(" ,")


def _rivals(gap: Gap, questions: list[Question]) -> set[int]:
    """Articles that may hold these wordings by mistake, and would go on answering them."""
    wrong = [question.message_id for question in questions if question.was_answered_wrongly]
    misleading = Citation.objects.filter(message__in=wrong).values_list("document", flat=True)
    return {id for id in [*misleading, *(question.article_id for question in questions)] if id}
