from datetime import UTC, datetime
from typing import Any

from django.core.validators import MinValueValidator
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from inbox.actions.triage import MAX_IN_BULK
from inbox.attachments import MAX_ATTACHED_MEGABYTES, MAX_FILES, check_message
from inbox.models import (
    Attachment,
    Citation,
    Contact,
    Conversation,
    Delivery,
    Draft,
    HandoffReason,
    Label,
    Message,
    Priority,
    SavedReply,
    Status,
)
from inbox.models.message import MAX_TEXT_LENGTH
from inbox.queues import QUEUES
from inbox.search import MAX_SEARCH_LENGTH
from tenants.api.fields import RefusesUnknownFields, Text, id_field
from tenants.models import Member, Role

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
OPTIONAL_TEXT: dict[str, Any] = {**OPTIONAL, "allow_blank": True}


def _moment(**options: Any) -> serializers.DateTimeField:
    earliest = MinValueValidator(datetime(1970, 1, 1, tzinfo=UTC))
    return serializers.DateTimeField(validators=[earliest], **options)


class LeavesOutNulls(serializers.Serializer[Any]):
    """Many clients send null for what they do not have."""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in attrs.items() if value is not None}


class CarriesFiles(LeavesOutNulls):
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
    external_id = serializers.CharField(max_length=255, help_text="Your id for this person.")
    name = Text(max_length=200, **OPTIONAL_TEXT)
    phone = Text(max_length=50, **OPTIONAL_TEXT)
    email = Text(max_length=254, **OPTIONAL_TEXT)


class IncomingSerializer(CarriesFiles):
    contact = SenderSerializer()
    external_id = serializers.CharField(
        max_length=255, help_text="Makes a retry safe: a repeat returns the first.", **OPTIONAL_TEXT
    )
    sent_at = _moment(help_text="Over a day old: stored as history, and not answered.", **OPTIONAL)
    site = serializers.CharField(max_length=50, **OPTIONAL)
    priority = serializers.ChoiceField(Priority.values, **OPTIONAL)


class ReplySerializer(CarriesFiles):
    private = serializers.BooleanField(required=False)
    external_id = serializers.CharField(max_length=255, **OPTIONAL_TEXT)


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
    labels = _label_names("Replaces all of its labels.")
    add_labels = _label_names("Leaves the others as they are.")
    remove_labels = _label_names("Leaves the others as they are.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("status", Status.SNOOZED) != Status.SNOOZED and attrs.pop(
            "snoozed_until", None
        ):
            raise serializers.ValidationError({"snoozed_until": _("Only a snooze has an end.")})
        return attrs


class BulkChangeSerializer(ConversationChangeSerializer):
    ids = serializers.ListField(child=id_field(), min_length=1, max_length=MAX_IN_BULK)


class RefusalSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    code = serializers.CharField()
    message = serializers.CharField()


class BulkResultSerializer(serializers.Serializer[Any]):
    changed = serializers.ListField(child=serializers.IntegerField())
    refused = RefusalSerializer(many=True)


class ConversationQuery(serializers.Serializer[Any]):
    contact = serializers.CharField(
        max_length=255, required=False, help_text="The contact's external_id, or else their id."
    )
    updated_since = _moment(required=False)
    status = serializers.ChoiceField(Status.values, required=False)
    site = serializers.CharField(max_length=50, required=False)
    priority = serializers.ChoiceField(Priority.values, required=False)
    view = serializers.ChoiceField(
        [queue.slug for queue in QUEUES if not queue.is_personal],
        required=False,
        help_text="One of the inbox's lists. For operators.",
    )
    assignee_id = id_field(required=False, help_text="For operators.")
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=40, required=False, help_text="A label's name. For operators."
    )
    q = Text(
        max_length=MAX_SEARCH_LENGTH,
        required=False,
        help_text="Words in a contact or a message, whatever their accents. For operators.",
    )


class MessageQuery(serializers.Serializer[Any]):
    after = id_field(default=0, help_text="Only messages with a greater id.")


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()


class CitationSerializer(serializers.ModelSerializer[Citation]):
    document_id = serializers.IntegerField(allow_null=True, help_text="Null once it is deleted.")
    snippet = serializers.CharField(allow_blank=True)

    class Meta:
        model = Citation
        fields = ["document_id", "title", "snippet", "section", "page"]


class AttachmentSerializer(serializers.ModelSerializer[Attachment]):
    url = serializers.SerializerMethodField(help_text="A path on this server. It needs a key.")

    class Meta:
        model = Attachment
        fields = ["id", "name", "content_type", "size", "url"]

    def get_url(self, attachment: Attachment) -> str:
        return f"/api/v1/attachments/{attachment.pk}"


class MessageSerializer(serializers.ModelSerializer[Message]):
    conversation_id = serializers.IntegerField()
    citations = CitationSerializer(many=True)
    attachments = AttachmentSerializer(many=True)
    delivery = serializers.SerializerMethodField(help_text="Null on the API and chat channels.")

    class Meta:
        model = Message
        fields = [
            "id",
            "conversation_id",
            "author",
            "kind",
            "text",
            "private",
            "external_id",
            "sent_at",
            "created_at",
            "citations",
            "attachments",
            "run_id",
            "delivery",
        ]

    @extend_schema_field(serializers.ChoiceField(Delivery.values, allow_null=True))
    def get_delivery(self, message: Message) -> str | None:
        return message.delivery or None


class ContactSerializer(serializers.ModelSerializer[Contact]):
    external_id = serializers.SerializerMethodField()

    class Meta:
        model = Contact
        fields = ["id", "external_id", "name", "phone", "email"]

    def get_external_id(self, contact: Contact) -> str:
        return next((identity.external_id for identity in contact.identities.all()), "")


class HandoffSerializer(serializers.Serializer[Any]):
    reason = serializers.ChoiceField(HandoffReason.values)
    summary = serializers.CharField(allow_null=True, help_text="Null for a client key.")


class DraftSerializer(serializers.ModelSerializer[Draft]):
    class Meta:
        model = Draft
        fields = ["id", "text"]


class MemberSerializer(serializers.ModelSerializer[Member]):
    name = serializers.CharField(source="user")

    class Meta:
        model = Member
        fields = ["id", "name", "role"]


class LabelSerializer(serializers.ModelSerializer[Label]):
    class Meta:
        model = Label
        fields = ["id", "name", "colour"]


class SavedReplySerializer(serializers.ModelSerializer[SavedReply]):
    class Meta:
        model = SavedReply
        fields = ["id", "shortcut", "text"]


class ConversationSerializer(serializers.ModelSerializer[Conversation]):
    contact = ContactSerializer()
    site = serializers.CharField(source="site.slug")
    handoff = serializers.SerializerMethodField()
    draft = serializers.SerializerMethodField()
    assignee = MemberSerializer(allow_null=True, help_text="Null for a client key.")
    labels: Any = serializers.StringRelatedField(many=True, help_text="Empty for a client key.")
    is_blocked = serializers.SerializerMethodField(help_text="False for a client key.")

    class Meta:
        model = Conversation
        fields = [
            "id",
            "contact",
            "site",
            "channel",
            "status",
            "owner",
            "priority",
            "handoff",
            "draft",
            "assignee",
            "labels",
            "is_blocked",
            "snoozed_until",
            "waiting_since",
            "reply_window_ends_at",
            "rating",
            "rating_comment",
            "last_message_at",
            "created_at",
            "updated_at",
        ]

    @property
    def _for_operator(self) -> bool:
        return bool(self.context["view"].key.has_role(Role.OPERATOR))

    def to_representation(self, instance: Conversation) -> dict[str, Any]:
        internal: dict[str, Any] = {} if self._for_operator else {"assignee": None, "labels": []}
        return super().to_representation(instance) | internal

    def get_is_blocked(self, conversation: Conversation) -> bool:
        return self._for_operator and conversation.contact.is_blocked_on(conversation.site_id)

    @extend_schema_field(HandoffSerializer(allow_null=True))
    def get_handoff(self, conversation: Conversation) -> dict[str, Any] | None:
        if not conversation.handoff_reason:
            return None
        summary = conversation.handoff_summary if self._for_operator else None
        return {"reason": conversation.handoff_reason, "summary": summary}

    @extend_schema_field(DraftSerializer(allow_null=True))
    def get_draft(self, conversation: Conversation) -> dict[str, Any] | None:
        drafts = Draft.objects.filter(conversation=conversation)
        draft = drafts.first() if conversation.has_draft and self._for_operator else None
        return DraftSerializer(draft).data if draft else None
