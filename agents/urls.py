from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import include, path

from agents.copilot.traces import render_trace
from agents.models import Run
from tenants.accounts.views import member_required
from tenants.middleware import MemberRequest


@member_required
def run_trace(request: MemberRequest, run_id: int) -> HttpResponse:
    """The inbox loads it by this URL, and so needs to know nothing about runs."""
    run = get_object_or_404(Run.objects.visible_to(request.member), id=run_id)
    return HttpResponse(render_trace(run, request.member))


urlpatterns = [
    path("wrong-answers/<int:message_id>/", include("agents.learning.urls")),
    path("<int:conversation_id>/", include("agents.tools.views")),
    path("<int:conversation_id>/articles/", include("agents.copilot.articles")),
    path("runs/<int:run_id>/", run_trace, name="run_trace"),
]
