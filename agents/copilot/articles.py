"""The articles beside a conversation: those of its site that the operator may read."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from inbox.access import conversation_for
from retrieval.articles.finding import Found, find_articles, readable_by
from retrieval.articles.rendering import html_of
from retrieval.search import Audience
from tenants.accounts.views import member_required
from tenants.lib.text import storable
from tenants.middleware import MemberRequest

MOST_LISTED = 50


@require_safe
@member_required
def articles(request: MemberRequest, conversation_id: int) -> HttpResponse:
    audience = _audience(request, conversation_id)
    if words := storable(request.GET.get("words", "")).strip():
        found = find_articles(audience, words)
    else:
        found = [Found(document) for document in readable_by(audience)[:MOST_LISTED]]
    context = {"conversation_id": conversation_id, "found": found, "words": words}
    return render(request, "agents/articles_found.html", context | {"most_listed": MOST_LISTED})


@require_safe
@member_required
def article(request: MemberRequest, conversation_id: int, document_id: int) -> HttpResponse:
    document = readable_by(_audience(request, conversation_id)).filter(id=document_id).first()
    if document is None:
        raise Http404
    context = {"document": document, "html": html_of(document, pictures=False)}
    return render(request, "agents/article.html", context)


def _audience(request: MemberRequest, conversation_id: int) -> Audience:
    return Audience.of(request.member, conversation_for(request.member, conversation_id).site_id)


urlpatterns = [
    path("", articles, name="articles"),
    path("<int:document_id>/", article, name="article"),
]
