"""A WhatsApp number in the API."""

from rest_framework import serializers

from inbox.channels.serializers import AccountSerializer, secret_field
from inbox.channels.whatsapp.fields import validate_id, validate_token
from inbox.models import Channel
from tenants.api.fields import (
    OPTIONAL,
    OPTIONAL_TEXT,
    Identifier,
    LeavesOutNulls,
    RefusesUnknownFields,
)


class ChannelSettings(LeavesOutNulls):
    business_account_id = Identifier(
        source="parent_id",
        max_length=100,
        validators=[validate_id],
        help_text="Whose templates are offered. Left out, the first message tells it.",
        **OPTIONAL_TEXT,
    )
    site = serializers.CharField(max_length=50, **OPTIONAL)


class NewChannelSerializer(ChannelSettings):
    kind = serializers.ChoiceField([Channel.WHATSAPP.value])
    phone_number_id = Identifier(max_length=100, validators=[validate_id])
    access_token = secret_field(validators=[validate_token])
    app_secret = secret_field()
    verify_token = secret_field()


class ChannelChangeSerializer(RefusesUnknownFields, ChannelSettings):
    access_token = secret_field(validators=[validate_token], required=False)
    app_secret = secret_field(required=False)
    verify_token = secret_field(required=False)


class ChannelSerializer(AccountSerializer):
    phone_number_id = serializers.CharField(source="external_id")
    business_account_id = serializers.CharField(source="parent_id")
    phone = serializers.CharField(source="address", help_text="Known after the first message.")

    class Meta(AccountSerializer.Meta):
        fields = [*AccountSerializer.Meta.fields, "phone_number_id", "business_account_id", "phone"]
