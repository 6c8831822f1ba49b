from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from agents.admin.tool_forms import ToolForm, ToolServerForm
from agents.models import Tool, ToolServer
from agents.tools import actions, servers, wording
from agents.tools.arguments import details_needed
from agents.tools.results import bounded
from inbox.admin_base import DestinationAdmin
from tenants.admin_base import member_of, pill
from tenants.errors import Refused
from tenants.lib.secrets import Unreadable


class EndpointAdmin(DestinationAdmin):
    ordering = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return self.model.objects.visible_to(member_of(request)).select_related("site")

    def secret_fields(self, endpoint: Any) -> list[str]:
        return ["headers", "no_headers"] if endpoint and endpoint.encrypted_headers else ["headers"]


@admin.register(Tool)
class ToolAdmin(EndpointAdmin):
    introduction = _(
        "A tool lets the AI look something up in your own systems, such as an order, "
        "or change something there."
    )
    add_label = _("Add a tool")
    form = ToolForm
    change_form_template = "admin/agents/tool.html"
    list_display = ["name", "effect", "open_to", "is_active"]

    def get_fieldsets(self, request: HttpRequest, obj: Tool | None = None) -> Any:
        call = ["name", "description", "method", "url", *self.secret_fields(obj)]
        reach = ["site", "is_active"]
        if obj and obj.server_id:
            call, reach = ["name", "description", "server"], []
        wording = ["example_lines", "reply_template", "other_reply_template"]
        keyless = _("The local model needs these. The reply also tells of an approved change.")
        trial = _("Calls the tool as it is described above, without saving it.")
        return [
            (None, {"fields": [*call, "parameter_lines", "approval", "read_only", *reach]}),
            (_("Without a generative model"), {"fields": wording, "description": keyless}),
            (
                _("Try it"),
                {"fields": ["try_arguments", "try_customer", "try_writes"], "description": trial},
            ),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Tool | None = None) -> Any:
        return ["name", "description", "server"] if obj and obj.server_id else []

    def get_urls(self) -> list[URLPattern]:
        return [self.post_route("try/", self.try_out, "agents_tool_try"), *super().get_urls()]

    @display(description=_("what it does"))
    def effect(self, tool: Tool) -> str:
        if tool.approval:
            return pill(_("Changes, once approved"), "info")
        return pill(_("Changes"), "warning") if tool.writes else pill(_("Looks up"))

    @display(description=_("open to"))
    def open_to(self, tool: Tool) -> str:
        try:
            is_personal = details_needed(tool)
        except Unreadable:
            return pill(_("Enter the headers again."), "danger")
        return (
            pill(_("Verified customers"), "success")
            if is_personal
            else pill(_("Anybody"), "warning")
        )

    def try_out(self, request: HttpRequest) -> HttpResponse:
        member, named = member_of(request), request.POST.get("try", "")
        saved = actions.tool_for(member, int(named[:18])) if named.isdecimal() else None
        form = self.get_form(request, saved)(request.POST, instance=saved)
        shown: dict[str, Any] = {"form": form}
        if form.is_valid():
            tool, data = form.as_described, form.cleaned_data
            given = data["try_arguments"], data["try_customer"]
            try:
                call = actions.try_out(member, tool, *given, makes_writes=data["try_writes"])
            except Refused as refusal:
                shown["refusal"] = refusal.message
            else:
                shown |= {"result": call.result, "text": bounded(call.result.text)}
                shown["reply"] = wording.reply_about(tool, call)
        return render(request, "admin/agents/tool_tried.html", shown)

    def save_model(self, request: HttpRequest, obj: Tool, form: Any, change: bool) -> None:
        obj.pk = actions.save(member_of(request), obj.pk, form.tool_values()).pk

    def delete_model(self, request: HttpRequest, obj: Tool) -> None:
        actions.remove(member_of(request), obj.pk)


@admin.register(ToolServer)
class ToolServerAdmin(EndpointAdmin):
    introduction = _("Connect an MCP server, and then tick the tools that the AI may call.")
    add_label = _("Connect an MCP server")
    form = ToolServerForm
    list_display = ["name", "its_tools", "is_active"]

    def get_fields(self, request: HttpRequest, obj: ToolServer | None = None) -> Any:
        ticks = ["allowed", "approval"] if obj else []
        return ["name", "url", *self.secret_fields(obj), *ticks, "site", "is_active"]

    @display(description=_("tools"))
    def its_tools(self, server: ToolServer) -> str:
        return ", ".join(servers.allowed_on(server)) or "-"

    def save_model(self, request: HttpRequest, obj: ToolServer, form: Any, change: bool) -> None:
        obj.pk = servers.save(member_of(request), obj.pk, form.server_values()).pk

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        messages.success(request, _("Connected. Now tick the tools that the AI may call."))
        return redirect("admin:agents_toolserver_change", obj.pk)

    def delete_model(self, request: HttpRequest, obj: ToolServer) -> None:
        servers.remove(member_of(request), obj.pk)
