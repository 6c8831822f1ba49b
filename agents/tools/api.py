from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.models import Tool, ToolServer
from agents.tools import actions, approvals, look_ups, serializers, servers, wording
from agents.tools.results import bounded
from agents.tools.serializers import ToolSerializer, ToolServerSerializer
from inbox.access import conversation_for
from inbox.api.responses import ConversationSerializer
from tenants.access import site_for
from tenants.api.base import ApiView
from tenants.models import Grant, Role


class EndpointView(ApiView):
    def values(self, body: Any, **options: Any) -> dict[str, Any]:
        values = self.body(body, **options)
        if "site" in values:
            slug = values.pop("site")
            values["site_id"] = site_for(self.key, slug).pk if slug else None
        return values


class ToolsView(EndpointView):
    serializer_class = ToolSerializer

    @extend_schema(operation_id="tools_list", responses=ToolSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The tools of this key's sites, with those that MCP servers give."""
        return self.page(Tool.objects.visible_to(self.key).select_related("site"))

    @extend_schema(request=serializers.ToolBody, responses={201: ToolSerializer})
    def post(self, request: Request) -> Response:
        """Describes an HTTP call that the AI may make."""
        return self.one(actions.save(self.key, None, self.values(serializers.ToolBody)), 201)


class ToolView(EndpointView):
    serializer_class = ToolSerializer

    def get(self, request: Request, id: int) -> Response:
        return self.one(actions.tool_for(self.key, id))

    @extend_schema(request=serializers.ToolBody)
    def patch(self, request: Request, id: int) -> Response:
        """Moving it to another server takes its `headers` again."""
        actions.tool_for(self.key, id)
        return self.one(actions.save(self.key, id, self.values(serializers.ToolBody, partial=True)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        actions.remove(self.key, id)
        return Response(status=204)


class TryView(ApiView):
    serializer_class = serializers.TriedSerializer

    @extend_schema(request=serializers.TryBody)
    def post(self, request: Request, id: int) -> Response:
        """Calls the tool now. One that changes something is refused without `makes_writes`."""
        tool = actions.tool_for(self.key, id)
        call = actions.try_out(self.key, tool, **self.body(serializers.TryBody))
        shown = {"result": bounded(call.result.text), "reply": wording.reply_about(tool, call)}
        return self.one(vars(call.result) | shown)


class ToolServersView(EndpointView):
    serializer_class = ToolServerSerializer

    @extend_schema(operation_id="tool_servers_list", responses=ToolServerSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(ToolServer.objects.visible_to(self.key).select_related("site"))

    @extend_schema(request=serializers.ToolServerBody, responses={201: ToolServerSerializer})
    def post(self, request: Request) -> Response:
        """Connects an MCP server, over streamable HTTP. It is asked for its tools at once."""
        return self.one(servers.save(self.key, None, self.values(serializers.ToolServerBody)), 201)


class ToolServerView(EndpointView):
    serializer_class = ToolServerSerializer

    def get(self, request: Request, id: int) -> Response:
        return self.one(servers.server_for(self.key, id))

    @extend_schema(request=serializers.ToolServerBody)
    def patch(self, request: Request, id: int) -> Response:
        """Also asks the server for its tools again."""
        servers.server_for(self.key, id)
        values = self.values(serializers.ToolServerBody, partial=True)
        return self.one(servers.save(self.key, id, values))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        servers.remove(self.key, id)
        return Response(status=204)


class OperatorView(ApiView):
    read_role = write_role = Role.OPERATOR


class LookUpsView(OperatorView):
    serializer_class = serializers.LookUpToolSerializer

    @extend_schema(responses=serializers.LookUpToolSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The tools that change nothing, and that can be run for this conversation."""
        names = [tool.name for tool in look_ups.look_ups_for(conversation_for(self.key, id))]
        return self.page(Tool.objects.filter(name__in=names))


class ToolCallsView(OperatorView):
    serializer_class = serializers.ToolCallSerializer

    @extend_schema(responses=serializers.ToolCallSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The calls made or asked for in this conversation, newest first."""
        return self.page(conversation_for(self.key, id).tool_calls.all())

    @extend_schema(request=serializers.LookUpBody, responses={201: serializers.ToolCallSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Runs a look-up for this customer, and sends them nothing."""
        conversation_for(self.key, id)
        body = self.body(serializers.LookUpBody)
        row, _reply = look_ups.look_up(self.key, id, body["tool"], body["arguments"])
        return self.one(row, 201)


class DecisionView(OperatorView):
    serializer_class = ConversationSerializer
    decide: Callable[[Grant, int, int], None] | None = None

    @extend_schema(request=serializers.DecisionBody)
    def post(self, request: Request, id: int) -> Response:
        """Decides the `pending_action`, and takes the conversation over. A repeat does nothing."""
        assert self.decide
        conversation_for(self.key, id)
        self.decide(self.key, id, self.body(serializers.DecisionBody)["action_id"])
        return self.one(conversation_for(self.key, id))


routes = [
    ("tools", ToolsView.as_view()),
    ("tools/<int:id>", ToolView.as_view()),
    ("tools/<int:id>/try", TryView.as_view()),
    ("tool-servers", ToolServersView.as_view()),
    ("tool-servers/<int:id>", ToolServerView.as_view()),
    ("conversations/<int:id>/look-ups", LookUpsView.as_view()),
    ("conversations/<int:id>/tool-calls", ToolCallsView.as_view()),
    ("conversations/<int:id>/approve-action", DecisionView.as_view(decide=approvals.approve)),
    ("conversations/<int:id>/reject-action", DecisionView.as_view(decide=approvals.reject)),
]
