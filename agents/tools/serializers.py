from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from agents.models import CallStatus, Method, Tool, ToolCall, ToolServer
from agents.models.tool import Endpoint
from agents.tools import definitions, servers
from agents.tools.arguments import MAX_PATTERN_LENGTH, asked_for
from agents.tools.headers import MAX_HEADERS, MAX_VALUE_LENGTH
from tenants.api.fields import (
    OPTIONAL,
    OPTIONAL_TEXT,
    Body,
    LeavesOutNulls,
    RefusesUnknownFields,
    Text,
    id_field,
)


def _names(help_text: str) -> serializers.ListField:
    child = serializers.CharField(max_length=128)
    return serializers.ListField(child=child, max_length=200, help_text=help_text, **OPTIONAL)


class ParameterSerializer(serializers.Serializer[Any]):
    description = Text(max_length=300, help_text="`local` asks for it by this.", **OPTIONAL_TEXT)
    pattern = serializers.CharField(
        max_length=MAX_PATTERN_LENGTH,
        help_text="A regular expression for the whole value.",
        **OPTIONAL_TEXT,
    )


class EndpointBody(RefusesUnknownFields, LeavesOutNulls):
    name = serializers.CharField(max_length=64)
    url = serializers.CharField(max_length=2000)
    headers = serializers.DictField(
        child=serializers.CharField(max_length=MAX_VALUE_LENGTH),
        help_text=f"At most {MAX_HEADERS}, never shown again. They may hold `{{contact.email}}`.",
        **OPTIONAL,
    )
    site = serializers.CharField(
        max_length=50, help_text="A slug. Empty or left out, every site.", **OPTIONAL_TEXT
    )
    is_active = serializers.BooleanField(required=False)


class ToolBody(EndpointBody):
    description = Text(max_length=definitions.MAX_TEXT_LENGTH, help_text="For the model.")
    method = serializers.ChoiceField(Method.values)
    parameters = serializers.DictField(child=ParameterSerializer(), **OPTIONAL)
    approval = serializers.BooleanField(required=False)
    read_only: Any = serializers.BooleanField(
        required=False, help_text="A POST that only looks up."
    )
    examples = serializers.ListField(
        child=Text(max_length=definitions.MAX_EXAMPLE_LENGTH),
        max_length=definitions.MAX_EXAMPLES,
        help_text="For `local`: sentences that ask for it.",
        **OPTIONAL,
    )
    reply_template = Text(
        max_length=definitions.MAX_TEXT_LENGTH,
        help_text="With `{NAME}` and `{result.FIELD}`.",
        **OPTIONAL_TEXT,
    )
    other_reply_template = Text(
        max_length=definitions.MAX_TEXT_LENGTH,
        help_text="For customers who write in its language.",
        **OPTIONAL_TEXT,
    )

    def validate_parameters(self, given: dict[str, Any] | None) -> list[dict[str, str]] | None:
        if given is None:
            return None
        return [
            {"name": name} | {key: each.get(key) or "" for key in ("description", "pattern")}
            for name, each in given.items()
        ]


class ToolServerBody(EndpointBody):
    tools = _names("The names of those that the AI may call.")
    approval = _names("Those of them that need an operator's approval.")


class EndpointSerializer(serializers.ModelSerializer[Any]):
    site = serializers.CharField(source="site.slug", allow_null=True)
    has_headers = serializers.SerializerMethodField()

    def get_has_headers(self, endpoint: Endpoint) -> bool:
        return bool(endpoint.encrypted_headers)


class LookUpToolSerializer(serializers.ModelSerializer[Tool]):
    parameters = serializers.SerializerMethodField()

    class Meta:
        model = Tool
        fields = ["name", "description", "parameters"]

    @extend_schema_field(serializers.DictField(child=ParameterSerializer()))
    def get_parameters(self, tool: Tool) -> dict[str, Any]:
        return _by_name(asked_for(tool))


class ToolSerializer(EndpointSerializer):
    parameters = serializers.SerializerMethodField()
    server_id = serializers.IntegerField(allow_null=True, help_text="For an MCP server's tool.")

    class Meta:
        model = Tool
        fields = [
            *("id", "name", "description", "method", "url", "has_headers", "parameters"),
            *("approval", "read_only", "examples", "reply_template", "other_reply_template"),
            *("site", "is_active", "server_id", "created_at"),
        ]

    @extend_schema_field(serializers.DictField(child=ParameterSerializer()))
    def get_parameters(self, tool: Tool) -> dict[str, Any]:
        return _by_name(tool.parameters)


class ToolServerSerializer(EndpointSerializer):
    tools = serializers.SerializerMethodField()
    approval = serializers.SerializerMethodField()
    offered = serializers.SerializerMethodField(help_text="All that it had when last saved.")

    class Meta:
        model = ToolServer
        fields = [
            *("id", "name", "url", "has_headers", "tools", "approval", "offered"),
            *("site", "is_active", "created_at"),
        ]

    def get_tools(self, server: ToolServer) -> list[str]:
        return servers.allowed_on(server)

    def get_approval(self, server: ToolServer) -> list[str]:
        return servers.approval_on(server)

    def get_offered(self, server: ToolServer) -> list[str]:
        return [each["name"] for each in server.offered]


class TryBody(Body):
    arguments = serializers.DictField(default=dict)
    customer = serializers.CharField(
        max_length=255, default="", help_text="Stands for the contact's id, phone and e-mail."
    )
    makes_writes = serializers.BooleanField(default=False)


class TriedSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(CallStatus.values)
    result = serializers.CharField(allow_blank=True)
    problem = serializers.CharField(allow_blank=True)
    reply = serializers.CharField(allow_blank=True, help_text="What `local` would say.")


class LookUpBody(Body):
    tool = serializers.CharField(max_length=64)
    arguments = serializers.DictField(default=dict)


class DecisionBody(Body):
    action_id = id_field()


class ToolCallSerializer(serializers.ModelSerializer[ToolCall]):
    tool = serializers.CharField(source="name")
    arguments = serializers.DictField()

    class Meta:
        model = ToolCall
        fields = [
            "id",
            "tool",
            "arguments",
            "is_write",
            "status",
            "result",
            "problem",
            "created_at",
        ]


def _by_name(parameters: list[dict[str, str]]) -> dict[str, Any]:
    return {
        each["name"]: {"description": each["description"], "pattern": each["pattern"] or None}
        for each in parameters
    }
