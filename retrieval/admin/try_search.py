"""What a question finds, with the scores, and what the threshold keeps from the agent."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from retrieval.search import Audience, SearchRequest, search
from retrieval.search.run import MAX_QUERY_LENGTH
from tenants.admin_base import member_of
from tenants.errors import Refused
from tenants.models import Member, Site

PASSAGES_SHOWN = 10


class SearchForm(forms.Form):
    question = forms.CharField(
        label=_("Question"),
        max_length=MAX_QUERY_LENGTH,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )
    reader = forms.ChoiceField(
        label=_("Search as"), choices=[("agent", _("The AI")), ("me", _("Myself"))]
    )
    site = forms.ModelChoiceField(Site.objects.none(), label=_("Site"), empty_label=None)

    def __init__(self, member: Member, data: Any) -> None:
        super().__init__(data, label_suffix="")
        site: Any = self.fields["site"]
        site.queryset = member.sites().order_by("id")


def try_search(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    form = SearchForm(member, request.POST or None)
    context = {**admin.site.each_context(request), "title": _("Try a search"), "form": form}
    if form.is_valid():
        try:
            context |= _findings(member, **form.cleaned_data)
        except Refused as error:
            form.add_error(None, error.message)
    return TemplateResponse(request, "admin/retrieval/try_search.html", context)


def _findings(member: Member, question: str, reader: str, site: Site) -> dict[str, Any]:
    organization, audience = member.organization, Audience.of(member, site.pk)
    quotable = set(organization.agent_classifications)
    if reader == "agent":
        # Standing in for the agent must not show an admin what they may not read.
        audience = replace(audience, classifications=tuple(quotable & set(member.classifications)))
    result = search(
        SearchRequest(question, audience, top_k=PASSAGES_SHOWN, min_score=0, use_case="trial")
    )
    threshold = organization.rag_min_score
    cut = [hit for hit in result.hits if hit.score is not None and hit.score < threshold]
    return {
        "result": result,
        "threshold": threshold,
        "kept": [hit for hit in result.hits if hit not in cut],
        "cut": cut,
        "agent_sees_more": reader == "agent" and not quotable <= set(member.classifications),
    }
