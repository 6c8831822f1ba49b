from typing import Any

from rest_framework import serializers

from inbox.channels.whatsapp.fields import LONGEST_SECRET, validate_id, validate_token
from inbox.models import Channel, ChannelAccount
from tenants.api.fields import (
    OPTIONAL,
    OPTIONAL_TEXT,
    Identifier,
    LeavesOutNulls,
    RefusesUnknownFields,
    Text,
)


def _secret(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_SECRET, **options)


class ChannelSettings(LeavesOutNulls):
    business_account_id = Identifier(
        max_length=100,
        validators=[validate_id],
        help_text="Whose templates are offered. Left out, the first message tells it.",
        **OPTIONAL_TEXT,
    )
    site = serializers.CharField(max_length=50, **OPTIONAL)


class NewChannelSerializer(ChannelSettings):
    kind = serializers.ChoiceField([Channel.WHATSAPP.value])
    phone_number_id = Identifier(max_length=100, validators=[validate_id])
    access_token = _secret(validators=[validate_token])
    app_secret = _secret()
    verify_token = _secret()


class ChannelChangeSerializer(RefusesUnknownFields, ChannelSettings):
    access_token = _secret(validators=[validate_token], required=False)
    app_secret = _secret(required=False)
    verify_token = _secret(required=False)


class ChannelSerializer(serializers.ModelSerializer[ChannelAccount]):
    phone_number_id = serializers.CharField(source="external_id")
    business_account_id = serializers.CharField(source="parent_id")
    phone = serializers.CharField(source="address", help_text="Known after the first message.")
    site = serializers.CharField(source="site.slug")
    webhook_url = serializers.SerializerMethodField(help_text="Meta's callback URL.")
    status = serializers.SerializerMethodField(help_text="`ok` or `broken`.")
    error = serializers.SerializerMethodField()

    class Meta:
        model = ChannelAccount
        fields = [
            "id",
            "kind",
            "phone_number_id",
            "business_account_id",
            "phone",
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
        return "broken" if account.breakage else "ok"

    def get_error(self, account: ChannelAccount) -> str | None:
        return account.get_breakage_display() or None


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


class SendTemplateSerializer(LeavesOutNulls):
    name = serializers.CharField(max_length=512)
    language = serializers.CharField(max_length=20, help_text="If it has several.", **OPTIONAL)
    parameters = serializers.DictField(
        child=Text(), help_text='By name, as in {"1": "Ana"}.', **OPTIONAL
    )
    external_id = Identifier(max_length=255, **OPTIONAL_TEXT)
