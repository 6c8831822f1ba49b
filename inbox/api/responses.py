"""What the inbox's routes and webhooks show."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from inbox.api.contacts import ContactSerializer as ContactSerializer
from inbox.models import (
    Attachment,
    Citation,
    Conversation,
    Delivery,
    Draft,
    HandoffReason,
    Label,
    Message,
)
from inbox.models.attachment import TextStatus
from tenants.models import Member, Role, Team


class RefusalSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    code = serializers.CharField()
    message = serializers.CharField()


class BulkResultSerializer(serializers.Serializer[Any]):
    changed = serializers.ListField(child=serializers.IntegerField())
    refused = RefusalSerializer(many=True)


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()


class CitationSerializer(serializers.ModelSerializer[Citation]):
    document_id = serializers.IntegerField(allow_null=True, help_text="Null once it is deleted.")
    snippet = serializers.CharField(allow_blank=True)
    url = serializers.CharField(
        allow_null=True, help_text="The document's web page, if it has one."
    )

    class Meta:
        model = Citation
        fields = ["document_id", "title", "snippet", "section", "page", "url"]


class ChoiceSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(help_text="From 1, as in the text.")
    label: Any = serializers.CharField(
        help_text="Plain text. Post it as the customer's to pick it."
    )
    document_id = serializers.IntegerField(allow_null=True)


class AttachmentSerializer(serializers.ModelSerializer[Attachment]):
    url = serializers.SerializerMethodField(help_text="A path on this server. It needs a key.")
    text = serializers.CharField(
        allow_null=True, help_text="What was heard or read in a customer's file. It comes later."
    )
    text_status = serializers.SerializerMethodField(
        help_text=f"Null for a file that is not read, or one of: {', '.join(TextStatus.values)}."
    )

    class Meta:
        model = Attachment
        fields = ["id", "name", "content_type", "size", "url", "text", "text_status"]

    def get_text_status(self, attachment: Attachment) -> str | None:
        return attachment.text_status or None

    def get_url(self, attachment: Attachment) -> str:
        return f"/api/v1/attachments/{attachment.pk}"


class MessageSerializer(serializers.ModelSerializer[Message]):
    conversation_id = serializers.IntegerField()
    citations = CitationSerializer(many=True, help_text="Only public ones for a client key.")
    choices = ChoiceSerializer(many=True, help_text="What the AI offers when unsure. At most 3.")
    attachments = AttachmentSerializer(many=True)
    delivery = serializers.SerializerMethodField(help_text="Null on the API and chat channels.")
    quoted = serializers.CharField(
        allow_blank=True, help_text="The rest of an e-mail: its quotes and signature."
    )
    cc = serializers.ListField(child=serializers.CharField(), help_text="An e-mail's copies.")
    is_automatic = serializers.BooleanField(help_text="An e-mail that no person wrote to you.")
    removed = serializers.BooleanField(
        source="is_removed", help_text="Its text and files are gone."
    )
    about = serializers.SerializerMethodField(
        help_text="The words that it quotes, or the ad or product that a customer wrote from."
    )
    in_reply_to = serializers.IntegerField(
        allow_null=True, help_text="The id of the message that an operator quotes."
    )

    class Meta:
        model = Message
        fields = [
            "id",
            "conversation_id",
            "author",
            "kind",
            "text",
            "quoted",
            "cc",
            "is_automatic",
            "private",
            "external_id",
            "sent_at",
            "created_at",
            "citations",
            "choices",
            "attachments",
            "run_id",
            "delivery",
            "about",
            "in_reply_to",
            "removed",
        ]

    def get_about(self, message: Message) -> str | None:
        return message.about or None

    @extend_schema_field(serializers.ChoiceField(Delivery.values, allow_null=True))
    def get_delivery(self, message: Message) -> str | None:
        return message.delivery or None


class HandoffSerializer(serializers.Serializer[Any]):
    reason = serializers.ChoiceField(HandoffReason.values)
    summary = serializers.CharField(allow_null=True, help_text="Null for a client key.")


class VisitedPageSerializer(serializers.Serializer[Any]):
    url = serializers.CharField()
    title = serializers.CharField()


class PendingActionSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    tool = serializers.CharField()
    arguments = serializers.DictField()


class DraftSerializer(serializers.ModelSerializer[Draft]):
    choices = ChoiceSerializer(many=True, help_text="Sent only if the text is left as it is.")

    class Meta:
        model = Draft
        fields = ["id", "text", "choices"]


class MemberSerializer(serializers.ModelSerializer[Member]):
    name = serializers.CharField(source="user")

    class Meta:
        model = Member
        fields = ["id", "name", "role"]


class WorkloadSerializer(MemberSerializer):
    class Meta(MemberSerializer.Meta):
        fields = [*MemberSerializer.Meta.fields, "availability", "capacity", "teams_only"]


class TeamNameSerializer(serializers.ModelSerializer[Team]):
    class Meta:
        model = Team
        fields = ["id", "name"]


class DeadlineSerializer(serializers.Serializer[Any]):
    due_at = serializers.DateTimeField(
        source="sla_due_at", allow_null=True, help_text="The earliest deadline that is not met."
    )
    breached = serializers.BooleanField(source="sla_missed", help_text="Whether any was missed.")


class LabelSerializer(serializers.ModelSerializer[Label]):
    class Meta:
        model = Label
        fields = ["id", "name", "colour"]


class ConversationSerializer(serializers.ModelSerializer[Conversation]):
    contact = ContactSerializer()
    site = serializers.CharField(source="site.slug")
    subject = serializers.SerializerMethodField(help_text="Null on channels that have none.")
    cc = serializers.ListField(
        child=serializers.CharField(), help_text="Who gets a copy of the team's e-mails."
    )
    previous_id = serializers.IntegerField(
        allow_null=True, help_text="The conversation that this e-mail thread comes from."
    )
    page = VisitedPageSerializer(allow_null=True, help_text="The last that they wrote from.")
    handoff = serializers.SerializerMethodField()
    pending_action = PendingActionSerializer(allow_null=True, help_text="Null for a client key.")
    draft = serializers.SerializerMethodField()
    assignee = MemberSerializer(allow_null=True, help_text="Null for a client key.")
    team = TeamNameSerializer(allow_null=True, help_text="Null for a client key.")
    sla = serializers.SerializerMethodField(help_text="Null with no target, or for a client key.")
    labels: Any = serializers.StringRelatedField(many=True, help_text="Empty for a client key.")
    is_blocked = serializers.SerializerMethodField(help_text="False for a client key.")

    class Meta:
        model = Conversation
        fields = [
            "id",
            "contact",
            "site",
            "channel",
            "subject",
            "cc",
            "previous_id",
            "page",
            "status",
            "owner",
            "priority",
            "handoff",
            "pending_action",
            "draft",
            "assignee",
            "team",
            "sla",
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
        internal: dict[str, Any] = dict.fromkeys(["assignee", "team", "sla", "pending_action"])
        internal["labels"] = []
        return super().to_representation(instance) | ({} if self._for_operator else internal)

    def get_subject(self, conversation: Conversation) -> str | None:
        return conversation.subject or ("" if conversation.is_mail else None)

    def get_is_blocked(self, conversation: Conversation) -> bool:
        return self._for_operator and conversation.contact.is_blocked_on(conversation.site_id)

    @extend_schema_field(DeadlineSerializer(allow_null=True))
    def get_sla(self, conversation: Conversation) -> dict[str, Any] | None:
        return DeadlineSerializer(conversation).data if conversation.sla_applied else None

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
