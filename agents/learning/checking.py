"""A gap closes only when the agent answers its test case from its article."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone, translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from agents.learning.people import people_in
from agents.learning.questions import is_since_closing, questions_of
from agents.local.burst import read_burst
from agents.local.picks import read_pick
from agents.local.question import phrases_in
from agents.models import Case, Gap, GapState, Question
from agents.models.gap import AWAITS_A_PASS
from agents.replies.history import turns_through
from agents.transcripts import read_transcript, write_transcript
from agents.turns import Chat, Turn
from agents.wakeups import wake_case_runner
from agents.work import Answer, Decision, citations_of
from audit.trail import SYSTEM, record
from inbox.models import Citation, Message
from retrieval.language.glossary import concepts_of
from retrieval.language.sentences import split_sentences
from retrieval.models import Document, Status
from tenants.models import Grant
from tenants.postgres.locks import lock

TURNS_REPLAYED = 8


def lock_gaps(organization_id: int) -> None:
    """Whoever changes a gap, or what is in it, takes this lock first."""
    lock(f"gaps:{organization_id}")


def await_check(gap: Gap, article: Document) -> None:
    # One from an earlier closing stays among the test cases, unless its article is gone.
    if gap.state not in AWAITS_A_PASS and gap.article_id:
        gap.case = None
    gap.state, gap.article = GapState.CHECKING, article
    gap.save()


@transaction.atomic
def queue_checks(organization_id: int) -> None:
    """For the gaps whose article is new or has changed, once it has been read."""
    lock_gaps(organization_id)
    changed = Q(state=GapState.FAILING, checked_at__lt=F("article__updated_at"))
    due = Gap.objects.filter(Q(state=GapState.CHECKING) | changed, organization_id=organization_id)
    for gap in due.exclude(article__status=Status.PROCESSING).exclude(case__is_queued=True):
        gap.case = _case_for(gap)
        if gap.article is None or gap.case is None:
            gap.state = GapState.FAILING if gap.case else GapState.OPEN
        else:
            gap.state = GapState.CHECKING
            Case.objects.filter(id=gap.case.pk).update(is_queued=True, expects_document=gap.article)
            wake_case_runner(organization_id)
        gap.save()


def conclude(case: Case, decision: Decision | None, started_at: datetime) -> None:
    """After any run of a case, under `lock_gaps`. There is no decision if the model failed."""
    gap = Gap.objects.filter(case=case, state__in=[*AWAITS_A_PASS, GapState.CLOSED]).first()
    article = gap.article if gap else None
    if gap is None or article is None:
        return
    if article.updated_at > started_at or article.status == Status.PROCESSING:
        return  # the run may have read the old text, and another is due
    if gap.state == GapState.CLOSED:
        if case.passed or decision is None:
            return
        record("gap.reopened", gap, actor=SYSTEM, case_id=case.pk)
    gap.state, gap.checked_at = GapState.FAILING, started_at
    if case.passed and isinstance(decision, Answer) and _answers_from(article, decision, gap, case):
        gap.state, gap.closed_at = GapState.CLOSED, timezone.now()
        record("gap.closed", gap, actor=SYSTEM, document_id=article.pk, case_id=case.pk)
    gap.save()


def fault_of(gap: Any, viewer: Grant) -> str:
    """Of a gap that was counted: why its article does not answer it, if that is known."""
    is_lost = gap.state == GapState.CLOSED and not gap.is_quotable
    return why_still_open(gap, viewer) if is_lost or gap.state == GapState.FAILING else ""


def why_still_open(gap: Gap, viewer: Grant) -> str:
    """For a failing gap, or a closed one whose article can no longer be quoted."""
    article, case = gap.article, gap.case
    if article is None:
        return _("Its article was deleted.")
    if not Document.objects.visible_to(viewer).filter(id=article.pk).exists():
        return _("Its article is outside your access.")
    if obstacle := _obstacle(article, gap):
        return obstacle
    if case is None:
        return _("Its test case was deleted.")
    agent_sees_more = not set(gap.organization.agent_classifications) <= set(viewer.classifications)
    if case.verdict and agent_sees_more:
        return _("What it said may come from documents outside your access.")
    return case.verdict or repeats_wrong_answer()


def repeats_wrong_answer() -> str:
    return _("It still gives the answer that was marked as wrong.")


def claims_in(answer: Message, question: str = "") -> str:
    """Its quoted sentences that say most about the question. Or else the whole answer."""
    passages = [" ".join(citation.passage.split()) for citation in answer.citations.all()]
    lines = [" ".join(line.split()) for line in answer.text.splitlines() if line.strip()]
    quoted = [line for line in lines if any(line.rstrip("…") in passage for passage in passages)]
    sentences = [sentence for line in quoted for sentence in split_sentences(line)]
    asked = concepts_of(question)
    counts = {each: sum(c.is_in(phrases_in(each)) for c in asked) for each in sentences}
    return "\n".join([each for each in counts if counts[each] == max(counts.values())] or lines)


def _obstacle(article: Document, gap: Gap) -> str:
    if article.error:
        return article.error
    if not article.is_published:
        return _("The article is unpublished.")
    if article.classification not in gap.organization.agent_classifications:
        message = _("The AI may not read articles classified as “%(classification)s”.")
        return message % {"classification": article.get_classification_display()}
    if article.site_id not in (None, gap.site_id):
        return _("The article belongs to another site.")
    return ""


def _answers_from(article: Document, answer: Answer, gap: Gap, case: Case) -> bool:
    passages = {cited.passage for cited in citations_of(answer) if cited.document_id == article.pk}
    wrong = gap.questions.filter(was_answered_wrongly=True, conversation=case.conversation_id)
    misleading = Citation.objects.filter(message__in=wrong.values("message"), document=article)
    is_new = bool(passages - set(misleading.values_list("passage", flat=True)))
    is_repeated = wrong.filter(message__text=answer.text).exists()
    is_untouched = misleading.filter(message__created_at__gt=article.updated_at).exists()
    return article.status == Status.READY and is_new and not is_repeated and not is_untouched


def _case_for(gap: Gap) -> Case | None:
    """The one that it has, unless that would leave a wrong answer untested."""
    question, case = _question_to_test(gap), gap.case
    if question is None or gap.article is None:
        return case
    if case and (
        case.conversation_id == question.conversation_id or not question.was_answered_wrongly
    ):
        return case
    with translation.override(gap.organization.language):
        person = people_in([question.conversation])[question.conversation_id]
        text = person.redact(question.text)
        turns = [replace(turn, text=person.redact(turn.text)) for turn in _leading_to(question)]
    case = Case.objects.create(
        organization_id=gap.organization_id,
        site_id=gap.site_id,
        conversation=question.conversation,
        name=Truncator(text).chars(80),
        transcript=write_transcript(turns or [Turn("customer", text)]),
        expects_document=gap.article,
        expects_citation=True,
        rejects_text=claims_in(question.message, text) if question.was_answered_wrongly else "",
    )
    record("case.saved", case, actor=SYSTEM, gap_id=gap.pk)
    return case


def _leading_to(question: Question) -> list[Turn]:
    """The exchange before a wrong answer to a pick or a follow-up, which says nothing alone."""
    if not question.was_answered_wrongly:
        return []
    turns = turns_through(question.conversation, question.through)[-TURNS_REPLAYED:]
    chat = Chat(read_transcript(write_transcript(turns)), question.organization.language)
    return turns if read_pick(chat) or read_burst(chat).antecedent else []


def _question_to_test(gap: Gap) -> Question | None:
    """One that the article answered wrongly, or else the one that names the gap."""
    questions = questions_of([gap])[gap.pk]
    citing = Citation.objects.filter(
        document=gap.article, message__in=[question.message_id for question in questions]
    )
    misled = set(citing.values_list("message", flat=True))
    corrected = [q for q in questions if q.message_id in misled and is_since_closing(q, gap)]
    return next(iter(corrected or questions), None)
