"""What the inbox's routes accept."""

from datetime import UTC, datetime
from typing import Any

from django.core.validators import MinValueValidator
from django.utils.translation import gettext as _
from rest_framework import serializers

from inbox.actions.triage import MAX_IN_BULK
from inbox.api.contacts import AttributesField
from inbox.attachments import MAX_ATTACHED_MEGABYTES, MAX_FILES, check_message
from inbox.contacts.addresses import MAX_COPIES
from inbox.contacts.pages import MAX_URL_LENGTH, read_page
from inbox.lists.days import RECENT
from inbox.lists.queues import QUEUES
from inbox.lists.search import MAX_SEARCH_LENGTH
from inbox.models import (
    Channel,
    Priority,
    Status,
)
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.api.fields import (
    OPTIONAL,
    OPTIONAL_TEXT,
    Identifier,
    LeavesOutNulls,
    Phone,
    RefusesUnknownFields,
    Text,
    id_field,
)
from tenants.models.grants import MAX_CAPACITY, Availability


def _moment(**options: Any) -> serializers.DateTimeField:
    earliest = MinValueValidator(datetime(1970, 1, 1, tzinfo=UTC))
    return serializers.DateTimeField(validators=[earliest], **options)


class CarriesFiles(LeavesOutNulls):
    alternatives = (("text",), ("files",))

    text = Text(max_length=MAX_TEXT_LENGTH, required=False, help_text="Required unless with files.")
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        required=False,
        help_text=f"Multipart only: {MAX_FILES} at most, {MAX_ATTACHED_MEGABYTES} MB together.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        text, files = attrs.get("text", ""), tuple(attrs.get("files", ()))
        check_message(text, files)
        return super().validate(attrs | {"text": text, "files": files})


class SenderSerializer(LeavesOutNulls):
    external_id = Identifier(max_length=255, help_text="Your id for this person.")
    name = Text(max_length=200, **OPTIONAL_TEXT)
    phone = Phone(max_length=50, **OPTIONAL_TEXT)
    email = Text(max_length=254, **OPTIONAL_TEXT)
    attributes = AttributesField(**OPTIONAL)


class PageSerializer(LeavesOutNulls):
    url = Text(max_length=10 * MAX_URL_LENGTH, help_text="Stored without its query.")
    title = Text(max_length=MAX_TEXT_LENGTH, **OPTIONAL_TEXT)

    def validate(self, attrs: dict[str, Any]) -> Any:
        if page := read_page(attrs["url"], attrs.get("title") or ""):
            return page
        message = _("Give the page’s address, starting with https:// or http://.")
        raise serializers.ValidationError({"url": message})


class IncomingSerializer(CarriesFiles):
    contact = SenderSerializer()
    page = PageSerializer(help_text="The page of your website that they are on.", **OPTIONAL)
    external_id = Identifier(
        max_length=255, help_text="Makes a retry safe: a repeat returns the first.", **OPTIONAL_TEXT
    )
    sent_at = _moment(help_text="Over a day old: stored as history, and not answered.", **OPTIONAL)
    site = serializers.CharField(max_length=50, **OPTIONAL)
    priority = serializers.ChoiceField(Priority.values, **OPTIONAL)


class ReplySerializer(CarriesFiles):
    private = serializers.BooleanField(required=False)
    in_reply_to = id_field(help_text="A message of this conversation to quote.", **OPTIONAL)
    cc = serializers.ListField(
        child=Text(max_length=500, allow_blank=True),
        max_length=MAX_COPIES,
        help_text="E-mail only. Replaces the conversation's `cc`, which applies otherwise.",
        **OPTIONAL,
    )
    external_id = Identifier(max_length=255, **OPTIONAL_TEXT)


class SendDraftSerializer(LeavesOutNulls):
    draft_id = id_field()
    text = Text(max_length=MAX_TEXT_LENGTH, help_text="Replaces the draft's text.", **OPTIONAL)


def _label_names(help_text: str) -> serializers.ListField:
    name = serializers.CharField(max_length=40)
    return serializers.ListField(child=name, max_length=100, required=False, help_text=help_text)


class ConversationChangeSerializer(RefusesUnknownFields):
    status = serializers.ChoiceField(Status.values, required=False)
    snoozed_until = _moment(help_text="Snoozes it. Null: until the customer writes.", **OPTIONAL)
    priority = serializers.ChoiceField(Priority.values, required=False)
    assignee_id = id_field(help_text="From /members. It takes over from the AI.", **OPTIONAL)
    team_id = id_field(help_text="From /teams. It does not take over from the AI.", **OPTIONAL)
    labels = _label_names("Replaces all of its labels.")
    add_labels = _label_names("Leaves the others as they are.")
    remove_labels = _label_names("Leaves the others as they are.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("status", Status.SNOOZED) != Status.SNOOZED and attrs.pop(
            "snoozed_until", None
        ):
            raise serializers.ValidationError({"snoozed_until": _("Only a snooze has an end.")})
        return attrs


class TransferSerializer(RefusesUnknownFields, LeavesOutNulls):
    team_id = id_field(help_text="With no person, it joins this team's queue.", **OPTIONAL)
    assignee_id = id_field(**OPTIONAL)
    note = Text(max_length=MAX_TEXT_LENGTH, help_text="Kept as a private note.", **OPTIONAL_TEXT)


class MemberChangeSerializer(RefusesUnknownFields):
    availability = serializers.ChoiceField(Availability.values, required=False)
    capacity = serializers.IntegerField(
        min_value=0,
        max_value=MAX_CAPACITY,
        help_text="With this many open conversations they are given no more. Null: no limit.",
        **OPTIONAL,
    )
    teams_only = serializers.BooleanField(
        required=False, help_text="Limits an operator to their teams' conversations."
    )


class BulkChangeSerializer(ConversationChangeSerializer):
    ids = serializers.ListField(child=id_field(), min_length=1, max_length=MAX_IN_BULK)


class ConversationQuery(serializers.Serializer[Any]):
    contact = serializers.CharField(
        max_length=255, required=False, help_text="The contact's external_id, or else their id."
    )
    updated_since = _moment(required=False)
    status = serializers.ChoiceField(Status.values, required=False)
    site = serializers.CharField(max_length=50, required=False)
    priority = serializers.ChoiceField(Priority.values, required=False)
    channel = serializers.ChoiceField(Channel.values, required=False)
    since = serializers.DateField(
        required=False, help_text="Its last message is from this day or later. For operators."
    )
    until = serializers.DateField(
        required=False, help_text="Its last message is from this day or earlier. For operators."
    )
    period = serializers.ChoiceField(
        list(RECENT), required=False, help_text="In place of since and until. For operators."
    )
    view = serializers.ChoiceField(
        [queue.slug for queue in QUEUES if not queue.is_personal],
        required=False,
        help_text="One of the inbox's lists. For operators.",
    )
    assignee_id = id_field(required=False, help_text="For operators.")
    team_id = id_field(required=False, help_text="For operators.")
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=40, required=False, help_text="A label's name. For operators."
    )
    q = Text(
        max_length=MAX_SEARCH_LENGTH,
        required=False,
        help_text="Words in a contact or a message, whatever their accents. For operators.",
    )


class TranscriptQuery(serializers.Serializer[Any]):
    notes = serializers.BooleanField(default=False, help_text="With private notes. For operators.")


class SendSavedReplySerializer(LeavesOutNulls):
    saved_reply_id = id_field()
    values = AttributesField(help_text='For its blanks, as {"pedido": "1234"}.', **OPTIONAL)
    external_id = Identifier(max_length=255, **OPTIONAL_TEXT)


class MessageQuery(serializers.Serializer[Any]):
    after = id_field(default=0, help_text="Only messages with a greater id.")
