from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from agents.copilot.traces import render_trace
from agents.models import Run
from tenants.admin_base import TenantAdmin, member_of


class ShowsTrace(TenantAdmin):
    """Adds the read-only field `trace`, for a run or for a test case's last one."""

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        shown = super().get_object(request, *args, **kwargs)
        if shown:
            shown.viewer = member_of(request)  # Django gives a field no request
        return shown

    @display(description=_("trace"))
    def trace(self, shown: Any) -> str:
        return render_trace(shown if isinstance(shown, Run) else shown.last_run, shown.viewer)
