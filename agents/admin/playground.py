"""Chatting with the agent as a customer. The page carries the chat: no conversation is made."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from agents.copilot.traces import render_trace
from agents.models import Tool
from agents.tools.stand_ins import stand_in_for
from agents.transcripts import read_transcript, write_transcript
from agents.turns import Turn
from agents.work import Answer
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.admin_base import member_of
from tenants.errors import Refused
from tenants.models import Member, Site

TURNS_KEPT = 20


class PlaygroundForm(forms.Form):
    site = forms.ModelChoiceField(Site.objects.none())
    transcript = forms.CharField(required=False)
    customer = forms.CharField(required=False, max_length=255)
    makes_writes = forms.BooleanField(required=False)
    text = forms.RegexField(r"[^\s>]", max_length=MAX_TEXT_LENGTH)


def playground(request: HttpRequest) -> HttpResponse:
    context = admin.site.each_context(request)
    member = member_of(request)
    sites = member.sites().order_by("id")
    form = PlaygroundForm(request.POST)
    form.fields["site"].queryset = sites  # type: ignore[attr-defined]
    context |= {"title": _("Playground"), "sites": sites, "max_length": MAX_TEXT_LENGTH}
    context["has_tools"] = Tool.objects.filter(is_active=True).exists()
    context |= {name: form[name].value() or "" for name in ("customer", "makes_writes")}
    if form.is_valid():
        context |= _exchange(member, **form.cleaned_data)
    else:
        context["turns"] = read_transcript(form.cleaned_data.get("transcript", ""))
    context["transcript"] = write_transcript(context["turns"])
    return TemplateResponse(request, "admin/agents/playground.html", context)


def _exchange(
    member: Member, site: Site, transcript: str, text: str, **for_tools: Any
) -> dict[str, Any]:
    # The model libraries load only if they are used.
    from agents.replies.trial import TrialFailed, try_transcript

    turns = [*read_transcript(transcript)[-TURNS_KEPT:], Turn("customer", text)]
    shown: dict[str, Any] = {"site": site, "turns": turns}
    try:
        stand_in_for(member, for_tools["customer"])
        decision, run = try_transcript(site, write_transcript(turns), "trial", **for_tools)
    except TrialFailed as error:
        return shown | {"error": error.message, "trace": render_trace(error.run, member)}
    except Refused as error:
        return shown | {"error": error.message}
    shown["trace"] = render_trace(run, member)
    if isinstance(decision, Answer):
        turns.append(Turn("ai", decision.text, choices=decision.choices))
        visible = [hit for hit in decision.cited if hit.classification in member.classifications]
        return shown | {"cited": visible}
    if decision.policy:
        turns.append(Turn("ai", decision.policy))
    turns.append(Turn("handoff", ""))
    return shown | {"handoff": decision}
