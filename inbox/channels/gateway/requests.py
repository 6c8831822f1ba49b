"""What gateways send. Fields that Balcão has no use for are ignored, as Chatwoot ignores them."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from inbox.attachments import Upload
from inbox.channels.gateway.inboxes import LONGEST_NAME, LONGEST_URL
from inbox.channels.gateway.posted import Posted
from inbox.models import Delivery
from tenants.api.fields import OPTIONAL, OPTIONAL_TEXT, Identifier, LeavesOutNulls, Text, id_field
from tenants.lib.text import storable

MESSAGE_TYPES = {
    "0": "incoming",
    "1": "outgoing",
    "2": "activity",
    "3": "outgoing",
    "template": "outgoing",
}
ATTRIBUTE_MODELS = {"0": 0, "conversation_attribute": 0, "1": 1, "contact_attribute": 1}
LONGEST_CONTACT_NAME = 200
LONGEST_VALUE = 2000
LONGEST_ALIAS = 255


class FlatValue(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Any:
        is_endless = isinstance(data, float) and not math.isfinite(data)
        if isinstance(data, dict | list) or is_endless or len(str(data)) > LONGEST_ALIAS:
            raise serializers.ValidationError(_("Give a short text, a number or a boolean."))
        return storable(data) if isinstance(data, str) else data


class Channel(LeavesOutNulls):
    webhook_url = serializers.CharField(max_length=LONGEST_URL, **OPTIONAL_TEXT)


class NewInbox(LeavesOutNulls):
    name = Text(max_length=LONGEST_NAME)
    channel = Channel(**OPTIONAL)


class ContactDetails(LeavesOutNulls):
    name = Text(**OPTIONAL_TEXT)
    identifier = Identifier(max_length=LONGEST_ALIAS, **OPTIONAL_TEXT)
    phone_number = Identifier(max_length=50, **OPTIONAL_TEXT)
    custom_attributes = serializers.DictField(child=FlatValue(allow_null=True), **OPTIONAL)

    def validate_name(self, name: str | None) -> str | None:
        return name and name[:LONGEST_CONTACT_NAME]

    def validate_custom_attributes(self, given: dict[str, Any] | None) -> dict[str, Any] | None:
        return given and {storable(name)[:LONGEST_ALIAS]: value for name, value in given.items()}


class NewContact(ContactDetails):
    inbox_id = id_field(**OPTIONAL)


class Clause(LeavesOutNulls):
    attribute_key = serializers.CharField(max_length=LONGEST_ALIAS)
    filter_operator = serializers.ChoiceField(["equal_to"], default="equal_to")
    values = serializers.ListField(
        child=Identifier(max_length=LONGEST_ALIAS, allow_blank=True), max_length=20
    )
    query_operator = serializers.CharField(max_length=3, **OPTIONAL_TEXT)


class Filter(LeavesOutNulls):
    payload = serializers.ListField(child=Clause(), min_length=1, max_length=20)


class Search(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=LONGEST_ALIAS)


class Merge(LeavesOutNulls):
    base_contact_id = id_field()
    mergee_contact_id = id_field()


class NewConversation(LeavesOutNulls):
    contact_id = id_field()
    inbox_id = id_field()


class Toggle(LeavesOutNulls):
    status = serializers.ChoiceField(["open", "pending", "resolved"])


class ContentAttributes(LeavesOutNulls):
    in_reply_to = id_field(**OPTIONAL)
    in_reply_to_external_id = Identifier(**OPTIONAL_TEXT)
    external_echo = serializers.BooleanField(**OPTIONAL)


class LenientAttributes(serializers.Field[Any, Any, Any, Any]):
    """JSON text, in a form. A bad one is no reason to lose a message that is not posted again."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            data = json.loads(data) if isinstance(data, str) else data
        attributes = ContentAttributes(data=data if isinstance(data, dict) else {})
        return attributes.validated_data if attributes.is_valid() else {}


class NewMessage(LeavesOutNulls):
    content = Text(**OPTIONAL_TEXT)
    message_type = Identifier(**OPTIONAL_TEXT)
    private = serializers.BooleanField(**OPTIONAL)
    source_id = Identifier(**OPTIONAL_TEXT)
    source_reply_id = id_field(**OPTIONAL)
    content_attributes = LenientAttributes(**OPTIONAL)

    def validate_message_type(self, given: str | None) -> str:
        kind = MESSAGE_TYPES.get(given or "1", given)
        if kind not in MESSAGE_TYPES.values():
            raise serializers.ValidationError(_("Give incoming, outgoing or activity."))
        return str(kind)


def posted_from(body: dict[str, Any], files: Sequence[Upload]) -> Posted:
    attributes = body.get("content_attributes", {})
    return Posted(
        body.get("message_type", "outgoing"),
        body.get("content", "").replace("\r\n", "\n"),
        tuple(files),
        body.get("private", False),
        body.get("source_id", ""),
        attributes.get("in_reply_to") or body.get("source_reply_id"),
        attributes.get("in_reply_to_external_id", ""),
        attributes.get("external_echo", False),
    )


class MessageStatus(LeavesOutNulls):
    status = serializers.ChoiceField(
        [Delivery.SENT, Delivery.DELIVERED, Delivery.READ, Delivery.FAILED]
    )
    external_error = Text(**OPTIONAL_TEXT)


class Definition(LeavesOutNulls):
    attribute_display_name = Text(max_length=LONGEST_ALIAS, **OPTIONAL_TEXT)
    attribute_display_type = Identifier(max_length=20, **OPTIONAL_TEXT)
    attribute_description = Text(max_length=LONGEST_VALUE, **OPTIONAL_TEXT)


class DefinitionModel(LeavesOutNulls):
    attribute_model = serializers.ChoiceField(list(ATTRIBUTE_MODELS), required=False)


class NewDefinition(Definition, DefinitionModel):
    attribute_key = serializers.CharField(max_length=100)
