"""Marking an answer as wrong, and mending its sources."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.learning import articles
from agents.learning.actions import check_against
from agents.learning.checking import lock_gaps
from agents.models import Question, Run
from agents.wakeups import wake_learner
from audit.trail import record
from inbox.actions import operators, state
from inbox.models import Activity, Author, Citation, Conversation, Message, Status
from retrieval.actions import change_document
from retrieval.models import Document
from tenants.errors import Conflict, NotFound, Refused
from tenants.models import Grant


def answer_for(grant: Grant, message_id: int) -> Message:
    messages = Message.objects.filter(conversation__in=Conversation.objects.visible_to(grant))
    message = messages.select_related("conversation__contact").filter(id=message_id).first()
    if message is None:
        raise NotFound
    if message.author != Author.AI:
        raise Refused("not_an_answer", _("Only an answer by the AI can be marked as wrong."))
    return message


@transaction.atomic
def mark_wrong(grant: Grant, message_id: int) -> Message:
    """Marking it again changes nothing."""
    answer = answer_for(grant, message_id)
    with operators.changing(grant, answer.conversation_id) as conversation:
        if Question.objects.filter(message=answer).exists():
            return answer
        Question.objects.create(
            organization_id=answer.organization_id,
            conversation=conversation,
            message=answer,
            was_answered_wrongly=True,
            through=_last_message_read(answer),
            asked_at=answer.created_at,
            work_due_at=timezone.now(),
        )
        state.add_activity(conversation, Activity.MARKED_WRONG, grant)
        record("message.marked_wrong", answer, actor=grant.actor, conversation_id=conversation.pk)
    try:
        _call_a_person(grant, answer.conversation_id)
    except Conflict:  # it cannot be reopened, so the customer is told in their newer conversation
        newer = Conversation.objects.visible_to(grant).filter(**conversation.thread_key)
        for id in newer.exclude(status=Status.RESOLVED).values_list("id", flat=True):
            _call_a_person(grant, id, says_why=True)
    wake_learner()
    return answer


def _call_a_person(grant: Grant, conversation_id: int, *, says_why: bool = False) -> None:
    """It waits until someone replies or resolves. A colleague who has it keeps it."""
    with operators.changing(grant, conversation_id) as conversation:
        if conversation.contact.is_blocked_on(conversation.site_id):
            return
        if says_why:
            state.add_activity(conversation, Activity.MARKED_WRONG, grant)
        operators.take_over_locked(conversation, grant)
        state.call_the_team(conversation)


@transaction.atomic
def unmark_wrong(grant: Grant, message_id: int) -> None:
    """For a slip of the hand. The conversation stays with the team."""
    answer = answer_for(grant, message_id)
    deleted, _kinds = Question.objects.filter(message=answer).delete()
    if deleted:
        record("message.unmarked_wrong", answer, actor=grant.actor)


@transaction.atomic
def correct_source(grant: Grant, message_id: int, article: articles.Article) -> None:
    lock_gaps(grant.organization_id)
    question, _source = _marked_with_source(grant, message_id, article.document_id)
    _check_question(grant, question, articles.publish(grant, article))


@transaction.atomic
def check_source(grant: Grant, message_id: int, document_id: int) -> None:
    """For a source that was corrected elsewhere, as by uploading a new file."""
    lock_gaps(grant.organization_id)
    _check_question(grant, *_marked_with_source(grant, message_id, document_id))


def set_source_published(
    grant: Grant, message_id: int, document_id: int, *, is_published: bool
) -> None:
    _marked_with_source(grant, message_id, document_id)
    change_document(grant, document_id, {"is_published": is_published})


def _marked_with_source(
    grant: Grant, message_id: int, document_id: int | None
) -> tuple[Question, Document]:
    question = Question.objects.visible_to(grant).filter(message=message_id).first()
    citations = Citation.objects.visible_to(grant).filter(message=message_id, document=document_id)
    citation = citations.first()
    if question is None or citation is None or citation.document is None:
        raise NotFound
    return question, citation.document


def _check_question(grant: Grant, question: Question, document: Document) -> None:
    if question.gap:
        check_against(grant, question.gap, document)
    else:
        Question.objects.filter(id=question.pk).update(corrected=document)
        wake_learner(for_an_article=True)


def _last_message_read(answer: Message) -> int:
    run = Run.objects.filter(id=answer.run_id or 0).values_list("through", flat=True)
    return run.first() or answer.pk - 1
