"""The page of an answer that was marked as wrong. Operators read it, and admins mend there."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from agents.learning import wrong_answers
from agents.learning.articles import Article
from agents.learning.checking import fault_of
from agents.learning.forms import ArticleForm
from agents.learning.sources import Source, sources_of
from agents.models import Gap, GapState, Question
from inbox.models import Author, Message, Status
from inbox.models.attachment import words_of_message
from retrieval.access import may_change
from tenants.accounts.repeats import once
from tenants.accounts.views import member_required
from tenants.errors import NotFound, Refused
from tenants.middleware import MemberRequest
from tenants.models import Member


@require_safe
@member_required
def wrong_answer(request: MemberRequest, message_id: int) -> HttpResponse:
    return _page(request, message_id)


@require_POST
@member_required
def mark_wrong(request: MemberRequest, message_id: int) -> HttpResponse:
    return _perform(request, message_id, wrong_answers.mark_wrong)


@require_POST
@member_required
def unmark_wrong(request: MemberRequest, message_id: int) -> HttpResponse:
    return _perform(request, message_id, wrong_answers.unmark_wrong)


@require_POST
@member_required
@once
def change_source(
    request: MemberRequest, message_id: int, action: Callable[..., None], **arguments: Any
) -> HttpResponse:
    _require_admin(request, message_id)
    return _perform(request, message_id, action, **arguments)


@require_POST
@member_required
@once
def correct_source(request: MemberRequest, message_id: int) -> HttpResponse:
    _require_admin(request, message_id)
    form = ArticleForm(request.member, request.POST)
    if not form.is_valid():
        return _page(request, message_id, typed=form, status=400)
    try:
        wrong_answers.correct_source(request.member, message_id, form.article)
    except NotFound:
        raise
    except Refused as refusal:
        form.add_error(None, refusal.message)
        return _page(request, message_id, typed=form, status=refusal.status)
    return redirect("wrong_answer", message_id)


def _require_admin(request: MemberRequest, message_id: int) -> None:
    _answer_or_404(request.member, message_id)  # what is out of sight is a 404 for every role
    if not request.member.is_admin:
        raise PermissionDenied


def _perform(
    request: MemberRequest, message_id: int, action: Callable[..., object], **arguments: Any
) -> HttpResponse:
    try:
        action(request.member, message_id, **arguments)
    except NotFound:
        raise
    except Refused as refusal:
        return _page(request, message_id, problem=refusal.message, status=refusal.status)
    return redirect("wrong_answer", message_id)


def _answer_or_404(member: Member, message_id: int) -> Message:
    try:
        return wrong_answers.answer_for(member, message_id)
    except Refused as refusal:
        raise NotFound from refusal


def _page(
    request: MemberRequest,
    message_id: int,
    *,
    typed: ArticleForm | None = None,
    problem: str = "",
    status: int = 200,
) -> HttpResponse:
    member = request.member
    answer = _answer_or_404(member, message_id)
    question = Question.objects.filter(message=answer).first()
    if question is None:
        return redirect("conversation", answer.conversation_id)
    conversation = answer.conversation
    asked = conversation.messages.filter(author=Author.CUSTOMER, id__lte=question.through)
    gap = Gap.objects.visible_to(member).filter(id=question.gap_id or 0).first()
    context = {
        "answer": answer,
        "conversation": conversation,
        "asked": question.text
        or asked.order_by("id").values_list(words_of_message(), flat=True).last(),
        "is_taken_over": conversation.taken_over_at and conversation.status != Status.RESOLVED,
        "sources": [_shown(source, member, typed) for source in sources_of(answer, member)],
        "problem": problem,
        "gap": gap,
        "is_checking": question.corrected_id or (gap and gap.state == GapState.CHECKING),
        "is_mended": gap and gap.closed_at and gap.closed_at > question.asked_at,
        "fault": gap and fault_of(gap, member),
    }
    return render(request, "agents/wrong_answer.html", context, status=status)


def _shown(source: Source, member: Member, typed: ArticleForm | None) -> dict[str, Any]:
    document = source.document
    shown = {**vars(source), "may_change": may_change(member, document)}
    if shown["may_change"] and (article := Article.of(document)):
        is_typed = typed and typed.cleaned_data.get("document_id") == document.pk
        fresh = ArticleForm(member, article=article, auto_id=f"source-{document.pk}-%s")
        shown |= {"form": typed if is_typed else fresh, "from_file": article.from_file}
    return shown
