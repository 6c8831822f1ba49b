from dataclasses import dataclass
from typing import Any

from rest_framework import serializers

from inbox.channels.forms import LONGEST_SECRET
from inbox.models import ChannelAccount
from tenants.api.fields import (
    OPTIONAL,
    OPTIONAL_TEXT,
    Identifier,
    LeavesOutNulls,
    Text,
)


@dataclass(frozen=True)
class SettingsSerializers:
    """A channel's three shapes in the API. Their fields are named as in its settings form."""

    new: type[serializers.Serializer[Any]]
    change: type[serializers.Serializer[Any]]
    shown: type["AccountSerializer"]


def secret_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_SECRET, **options)


class AccountSerializer(serializers.ModelSerializer[ChannelAccount]):
    site = serializers.CharField(source="site.slug")
    webhook_url = serializers.SerializerMethodField(help_text="Where the provider posts.")
    status = serializers.SerializerMethodField(help_text="`ok` or `broken`.")
    error = serializers.SerializerMethodField()

    class Meta:
        model = ChannelAccount
        fields = [
            "id",
            "kind",
            "site",
            "webhook_url",
            "status",
            "error",
            "last_heard_at",
            "created_at",
        ]

    def get_webhook_url(self, account: ChannelAccount) -> str:
        return str(self.context["request"].build_absolute_uri(account.webhook_path))

    def get_status(self, account: ChannelAccount) -> str:
        return "broken" if account.trouble else "ok"

    def get_error(self, account: ChannelAccount) -> str | None:
        return account.trouble or None


class TemplateQuery(serializers.Serializer[Any]):
    refresh = serializers.BooleanField(default=False, help_text="Asks the provider again first.")


class TemplateSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    language = serializers.CharField()
    text = serializers.CharField()
    parameters = serializers.ListField(source="blanks", child=serializers.CharField())


class TemplateListSerializer(serializers.Serializer[Any]):
    results = TemplateSerializer(many=True)
    next = serializers.CharField(allow_null=True, help_text="Always null.")


class FilledTemplateSerializer(LeavesOutNulls):
    name = serializers.CharField(max_length=512)
    language = serializers.CharField(max_length=20, help_text="If it has several.", **OPTIONAL)
    parameters = serializers.DictField(
        child=Text(), help_text='By name, as in {"1": "Ana"}.', **OPTIONAL
    )


class SendTemplateSerializer(FilledTemplateSerializer):
    external_id = Identifier(max_length=255, **OPTIONAL_TEXT)
