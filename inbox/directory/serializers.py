from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from inbox.api.contacts import AttributesField, ContactSerializer
from inbox.channels.email.incoming.head import LONGEST_SUBJECT
from inbox.channels.serializers import FilledTemplateSerializer, TemplateSerializer
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.api.fields import (
    OPTIONAL,
    OPTIONAL_TEXT,
    Body,
    Identifier,
    LeavesOutNulls,
    Phone,
    RefusesUnknownFields,
    Text,
    id_field,
)


class ContactChangeSerializer(RefusesUnknownFields):
    name = Text(max_length=200, **OPTIONAL_TEXT)
    phone = Phone(max_length=50, **OPTIONAL_TEXT)
    email = Text(max_length=254, **OPTIONAL_TEXT)
    attributes = AttributesField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {name: "" if value is None else value for name, value in attrs.items()}


class ContactMergeSerializer(Body):
    other_id = id_field(help_text="The contact that is folded into this one, and then is no more.")


class DuplicateSerializer(serializers.Serializer[Any]):
    contact = ContactSerializer()
    same = serializers.ListField(child=serializers.CharField(), help_text="`phone`, `email`.")
    verified = serializers.BooleanField(
        source="is_verified", help_text="False if the match rests on an unverified claim."
    )


class DuplicateListSerializer(serializers.Serializer[Any]):
    results = DuplicateSerializer(many=True)
    next = serializers.CharField(allow_null=True, help_text="Always null.")


class RecipientSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="account.pk", help_text="A `channel_id`.")
    kind = serializers.CharField(source="account.kind")
    name = serializers.CharField(source="account")
    to = serializers.CharField(source="address")
    templates = TemplateSerializer(source="account.templates", many=True)


class RecipientListSerializer(serializers.Serializer[Any]):
    results = RecipientSerializer(many=True)
    next = serializers.CharField(allow_null=True, help_text="Always null.")


class OpeningSerializer(LeavesOutNulls):
    contact_id = id_field()
    channel_id = id_field(help_text="From /contacts/{id}/channels.")
    subject = Text(max_length=LONGEST_SUBJECT, help_text="E-mail only.", **OPTIONAL_TEXT)
    text = Text(max_length=MAX_TEXT_LENGTH, help_text="Or else a template.", **OPTIONAL)
    template = FilledTemplateSerializer(**OPTIONAL)
    external_id = Identifier(
        max_length=255, help_text="Makes a retry safe: a repeat sends nothing.", **OPTIONAL_TEXT
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if bool(attrs.get("text")) == bool(attrs.get("template")):
            raise serializers.ValidationError({"text": _("Give either a text or a template.")})
        return super().validate(attrs)
