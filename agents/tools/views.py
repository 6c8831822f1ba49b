"""The inbox's buttons for tools: deciding a pending action, and running a look-up."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_http_methods

from agents.tools import approvals, look_ups
from agents.tools.arguments import asked_for
from inbox.access import conversation_for
from inbox.views.commands import command
from inbox.views.forms import SeenForm
from tenants.accounts.views import member_required
from tenants.errors import Refused
from tenants.middleware import MemberRequest

VALUE_PREFIX = "value-"


@command
def decide(
    request: MemberRequest, conversation_id: int, action_id: int, decision: Callable[..., None]
) -> None:
    seen = SeenForm(request.POST).cleaned_or_refused()
    decision(request.member, conversation_id, action_id, **seen)


@require_http_methods(["GET", "POST"])
@member_required
def look_up(request: MemberRequest, conversation_id: int) -> HttpResponse:
    conversation = conversation_for(request.member, conversation_id)
    if request.method == "GET":
        tools = [(tool, asked_for(tool)) for tool in look_ups.look_ups_for(conversation)]
        return render(
            request, "agents/look_ups.html", {"conversation": conversation, "tools": tools}
        )
    arguments = {
        name.removeprefix(VALUE_PREFIX): value
        for name, value in request.POST.items()
        if name.startswith(VALUE_PREFIX)
    }
    shown: dict[str, Any] = {}
    try:
        shown["call"], shown["reply"] = look_ups.look_up(
            request.member, conversation_id, request.POST.get("tool", ""), arguments
        )
    except Refused as refusal:
        shown["refusal"] = refusal.message
    return render(request, "agents/looked_up.html", shown)


urlpatterns = [
    path("look-up/", look_up, name="look_up"),
    path("actions/<int:action_id>/approve/", decide, {"decision": approvals.approve}, "approve"),
    path("actions/<int:action_id>/reject/", decide, {"decision": approvals.reject}, "reject"),
]
