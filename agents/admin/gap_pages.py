"""What the pages of gaps show."""

from typing import Any

from django.db.models import Avg, Q
from django.http import Http404
from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from pgvector.django import CosineDistance

from agents.learning.articles import Article
from agents.learning.checking import fault_of
from agents.learning.drafts import Exchange, draft_text, exchanges_of
from agents.learning.forms import GapArticleForm
from agents.learning.people import people_in
from agents.learning.proposals import Proposal, proposal_for
from agents.learning.questions import questions_of
from agents.learning.redaction import placeholders
from agents.models import Gap, GapState, Question
from retrieval.access import may_change
from retrieval.models import MAX_TITLE_LENGTH, Document
from tenants.models import Classification, Grant, Member

ARTICLES_OFFERED = 200
GAPS_OFFERED = 30


def rows(gaps: list[Gap], viewer: Grant | None = None) -> list[dict[str, Any]]:
    """Only for a viewer is an article proposed."""
    asked = questions_of(gaps)
    leading = {id: questions[0] for id, questions in asked.items() if questions}
    people = people_in(question.conversation for question in leading.values())
    return [
        {
            "gap": gap,
            "title": people[question.conversation_id].redact(question.text),
            "status": _status(gap),
            "proposal": _proposal(gap, asked[gap.pk], viewer) if viewer else None,
        }
        for gap in gaps
        if (question := leading.get(gap.pk))
    ]


def detail(gap: Gap, member: Member, *, wants_new: bool) -> dict[str, Any]:
    with translation.override(gap.organization.language):
        exchanges = exchanges_of(questions_of([gap])[gap.pk])
        marks = placeholders()
    if not exchanges:  # erased a moment ago
        raise Http404
    documents = Document.objects.visible_to(member)
    document = documents.filter(id=gap.article_id or 0).first()
    is_editable = document and may_change(member, document) and not wants_new
    article = Article.of(document) if document and is_editable else None
    article = article or _draft(gap, member, exchanges)
    form = GapArticleForm(member, article=article)
    form.initial["replacing"] = gap.article_id
    readable = documents.filter(Q(site=None) | Q(site=gap.site_id), is_published=True)
    return {
        "title": Truncator(exchanges[0].asked).chars(60),
        "gap": gap,
        "status": _status(gap),
        "fault": fault_of(gap, member),
        "proposal": _proposal(gap, [exchange.question for exchange in exchanges], member),
        "others": rows(_nearest_gaps(gap, exchanges[0].question, member)),
        "exchanges": exchanges,
        "document": document,
        "article": article,
        "has_marks": any(mark in article.title + article.text for mark in marks),
        "form": form,
        "documents": readable.order_by("-updated_at").only("title")[:ARTICLES_OFFERED],
    }


def _proposal(gap: Gap, questions: list[Question], viewer: Grant) -> Proposal | None:
    if _status(gap)["name"] in ("checking", "closed", "dismissed"):
        return None
    return proposal_for(gap, questions, viewer)


def _nearest_gaps(gap: Gap, question: Question, member: Member) -> list[Gap]:
    others = Gap.objects.visible_to(member).filter(site=gap.site_id).exclude(id=gap.pk)
    is_comparable = Q(questions__embedding_model=question.embedding_model)
    distance = Avg(CosineDistance("questions__vector", question.vector), filter=is_comparable)
    return list(others.annotate(distance=distance).order_by("distance", "id")[:GAPS_OFFERED])


def _draft(gap: Gap, member: Member, exchanges: list[Exchange]) -> Article:
    readable = set(gap.organization.agent_classifications) & set(member.classifications)
    classification = min(readable, key=Classification.values.index, default="")
    # What holds for one site may not hold for another, so widening it is the admin's choice.
    is_only_site = member.site_ids is None and member.sites().count() == 1
    title = Truncator(exchanges[0].asked).chars(MAX_TITLE_LENGTH)
    return Article(
        title, draft_text(exchanges), classification, None if is_only_site else gap.site_id
    )


def _status(gap: Any) -> dict[str, str]:
    """Of a gap that was counted."""
    name = gap.state
    if name == GapState.CLOSED and (gap.customers or not gap.is_quotable):
        name = "back" if gap.customers else "lost"
    elif name == GapState.OPEN and not gap.misses:
        name = "picked"
    labels = {
        "open": _("Needs a correction") if gap.wrong_answers else _("Needs an article"),
        "picked": _("Customers have to choose"),
        "lost": _("Lost its article"),
        "checking": _("Testing the article"),
        "failing": _("Still unanswered"),
        "closed": _("The AI answers it"),
        "back": _("Came back"),
        "dismissed": _("Needs no article"),
    }
    return {"name": name, "label": labels[name]}
