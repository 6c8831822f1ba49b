"""What the pages of gaps show."""

from typing import Any

from django.db.models import Q
from django.http import Http404
from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from agents.learning.articles import Article
from agents.learning.checking import why_still_open
from agents.learning.drafts import Exchange, draft_text, exchanges_of
from agents.learning.forms import GapArticleForm
from agents.learning.people import people_in
from agents.learning.questions import questions_of
from agents.learning.redaction import placeholders
from agents.models import Gap, GapState
from retrieval.access import may_change
from retrieval.models import MAX_TITLE_LENGTH, Document
from tenants.models import Classification, Member

ARTICLES_OFFERED = 200


def rows(gaps: list[Gap]) -> list[dict[str, Any]]:
    leading = {id: questions[0] for id, questions in questions_of(gaps).items() if questions}
    people = people_in(question.conversation for question in leading.values())
    return [
        {
            "gap": gap,
            "title": people[question.conversation_id].redact(question.text),
            "status": _status(gap),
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
        "fault": why_still_open(gap, member) if gap.state == GapState.FAILING else "",
        "exchanges": exchanges,
        "document": document,
        "article": article,
        "has_marks": any(mark in article.title + article.text for mark in marks),
        "form": form,
        "documents": readable.order_by("-updated_at").only("title")[:ARTICLES_OFFERED],
    }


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
    name = "back" if gap.state == GapState.CLOSED and gap.customers else gap.state
    labels = {
        "open": _("Needs a correction") if gap.wrong_answers else _("Needs an article"),
        "checking": _("Testing the article"),
        "failing": _("Still unanswered"),
        "closed": _("The agent answers it"),
        "back": _("Came back"),
        "dismissed": _("Needs no article"),
    }
    return {"name": name, "label": labels[name]}
