from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from agents.admin.tracing import ShowsTrace
from agents.models import Outcome, Run
from tenants.admin_base import member_of

OUTCOME_COLOURS = {
    Outcome.REPLIED: "success",
    Outcome.HANDED_OFF: "warning",
    Outcome.FAILED: "danger",
}


@admin.register(Run)
class RunAdmin(ShowsTrace):
    allowed = frozenset({"view"})
    list_display = ["started_at", "result", "in_inbox", "model", "attempt", "duration_ms"]
    list_filter = ["outcome"]
    ordering = ["-id"]
    fields = readonly_fields = ["started_at", "in_inbox", "trace", "keep"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return Run.objects.visible_to(member_of(request))

    @display(description=_("outcome"), label=OUTCOME_COLOURS)
    def result(self, run: Run) -> tuple[str, str]:
        return run.outcome, run.get_outcome_display()

    @display(description=_("conversation"))
    def in_inbox(self, run: Run) -> str:
        url = reverse("conversation", args=[run.conversation_id])
        return format_html(
            '<a class="text-primary-600" href="{}">#{}</a>', url, run.conversation_id
        )

    @display(description=_("test case"))
    def keep(self, run: Run) -> str:
        url = f"{reverse('admin:agents_case_add')}?run={run.pk}"
        return format_html(
            '<a class="text-primary-600" href="{}">{}</a>', url, _("Save as a test case")
        )
