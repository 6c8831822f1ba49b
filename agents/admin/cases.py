from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from agents.admin.tracing import ShowsTrace
from agents.evaluation import actions
from agents.learning.checking import claims_in
from agents.models import Case, Outcome, Run
from agents.replies.history import turns_through
from agents.tools.stand_ins import stand_in_for
from agents.transcripts import read_transcript, write_transcript
from inbox.models import Citation, Draft, Message
from retrieval.models import Document
from tenants.admin_base import member_of
from tenants.errors import NotFound
from tenants.lib.forms import refusals_on
from tenants.models import Member

RESULT_COLOURS = {"passed": "success", "failed": "danger", "queued": "info"}


class CaseForm(forms.ModelForm[Case]):
    member: Member

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: Any = self.fields
        fields["site"].queryset = self.member.sites()
        fields["site"].empty_label = None
        fields["expects_document"].queryset = Document.objects.visible_to(self.member)

    def clean_transcript(self) -> str:
        transcript = self.cleaned_data["transcript"]
        if not read_transcript(transcript)[-1].pending:
            raise forms.ValidationError(_("The last line must be the customer's."))
        return transcript

    def clean_customer(self) -> str:
        customer = self.cleaned_data["customer"]
        with refusals_on(self):
            stand_in_for(self.member, customer)
        return customer

    def clean(self) -> None:
        data = self.cleaned_data
        expects_answer = any(map(data.get, ["expects_document", "expects_text", "expects_choices"]))
        expects_handoff = bool(data.get("expects_handoff"))
        expects_more = data.get("rejects_text") or data.get("expects_tool")
        if expects_answer == expects_handoff and (expects_answer or not expects_more):
            message = _("Expect either a handoff, or an answer with a document or a text.")
            raise forms.ValidationError(message)


@admin.register(Case)
class CaseAdmin(ShowsTrace):
    form = CaseForm
    list_display = ["name", "result", "since_last_time", "verdict"]
    ordering = ["passed", "id"]
    list_before_template = "admin/agents/run_cases.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        cases = super().get_queryset(request).filter(conversation__archived_at=None)
        return cases.filter(site__in=member_of(request).sites())

    def get_readonly_fields(self, request: HttpRequest, obj: Case | None = None) -> Any:
        return ["verdict", "trace"] if obj and obj.last_run else []

    def get_urls(self) -> list[URLPattern]:
        return [self.post_route("run/", self.run_all, "agents_run_cases"), *super().get_urls()]

    @display(description=_("result"), label=RESULT_COLOURS)
    def result(self, case: Case) -> tuple[str, Any]:
        if case.is_queued:
            return "queued", _("Running")
        if case.passed is None:
            return "new", _("Not run yet")
        return ("passed", _("Passed")) if case.passed else ("failed", _("Failed"))

    @display(description=_("since the run before"))
    def since_last_time(self, case: Case) -> str:
        return case.change

    def run_all(self, request: HttpRequest) -> HttpResponse:
        actions.queue_cases(member_of(request), self.get_queryset(request))
        messages.success(request, _("The cases are running. Reload this page to see the results."))
        return redirect("admin:agents_case_changelist")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        run = _run_named_in(request)
        if run is None or run.conversation is None:
            return super().get_changeform_initial_data(request)
        turns = turns_through(run.conversation, run.through)
        citations = Citation.objects.visible_to(member_of(request))
        cited = citations.filter(Q(message__run_id=run.pk) | Q(draft__run_id=run.pk))
        asked = {
            "name": turns[-1].text[:80],
            "site": run.conversation.site_id,
            "transcript": write_transcript(turns),
        }
        if used := next((step for step in run.steps if step["kind"] == "tool"), None):
            customer = next(iter(used["customer"].values()), "")
            asked |= {"customer": customer, "expects_tool": used["tool"]}
        if wrong := run.conversation.questions.filter(
            message__run_id=run.pk, was_answered_wrongly=True
        ).first():
            return asked | {"rejects_text": claims_in(wrong.message, wrong.text)}
        is_handoff = run.outcome == Outcome.HANDED_OFF  # which may have quoted a policy
        said = {"conversation": run.conversation, "run_id": run.pk, "choices__0__isnull": False}
        return asked | {
            "expects_choices": Message.objects.filter(**said).exists()
            or Draft.objects.filter(**said).exists(),
            "expects_document": None
            if is_handoff
            else cited.values_list("document", flat=True).first(),
            "expects_handoff": is_handoff,
        }

    def save_model(self, request: HttpRequest, obj: Case, form: Any, change: bool) -> None:
        if run := _run_named_in(request):
            obj.conversation = run.conversation
        elif "run" in request.GET:  # saved without the link, its words would never be erased
            raise NotFound(str(_("This conversation was deleted or is now outside your access.")))
        actions.save_case(member_of(request), obj)

    def delete_model(self, request: HttpRequest, obj: Case) -> None:
        actions.delete_case(member_of(request), obj)


def _run_named_in(request: HttpRequest) -> Run | None:
    named = request.GET.get("run", "")
    runs = Run.objects.visible_to(member_of(request))
    return runs.filter(id=int(named[:18])).first() if named.isdecimal() else None
