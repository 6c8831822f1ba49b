from typing import Any

from rest_framework import serializers

from inbox.models import Delivery, Dispatch, EventType, Webhook
from inbox.outbox.outcomes import explain
from tenants.api.fields import OPTIONAL, LeavesOutNulls, RefusesUnknownFields
from tenants.models import Site


class NewWebhookSerializer(RefusesUnknownFields, LeavesOutNulls):
    url = serializers.CharField(max_length=2000, help_text="http or https, with no password in it.")
    events = serializers.ListField(
        child=serializers.ChoiceField(EventType.values),
        min_length=1,
        max_length=20,
        help_text="Left out, all of them.",
        **OPTIONAL,
    )
    sites = serializers.ListField(
        child=serializers.CharField(max_length=50),
        max_length=200,
        help_text="Site slugs. Empty or left out, the same sites as the key.",
        **OPTIONAL,
    )


class WebhookChangeSerializer(NewWebhookSerializer):
    url = serializers.CharField(max_length=2000, required=False)
    is_active = serializers.BooleanField(required=False)


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    sites = serializers.SerializerMethodField()

    class Meta:
        model = Webhook
        fields = ["id", "url", "events", "sites", "is_active", "created_at"]

    def get_sites(self, webhook: Webhook) -> list[str] | None:
        if webhook.site_ids is None:
            return None
        return [site.slug for site in Site.objects.filter(id__in=webhook.site_ids)]


class WebhookWithSecretSerializer(WebhookSerializer):
    secret = serializers.SerializerMethodField(help_text="Shown this once.")

    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]

    def get_secret(self, webhook: Webhook) -> str:
        return str(self.context["secret"])


class DeliveryQuery(serializers.Serializer[Any]):
    status = serializers.ChoiceField(
        [Delivery.PENDING.value, Delivery.DELIVERED.value, Delivery.FAILED.value], required=False
    )


class DeliverySerializer(serializers.ModelSerializer[Dispatch]):
    webhook_message_id = serializers.CharField(help_text="The webhook-id header.")
    conversation_id = serializers.IntegerField()
    message_id = serializers.IntegerField(allow_null=True)
    error = serializers.SerializerMethodField()
    next_attempt_at = serializers.DateTimeField(
        source="due_at", allow_null=True, help_text="Null while it waits for an earlier one."
    )

    class Meta:
        model = Dispatch
        fields = [
            "id",
            "webhook_message_id",
            "event",
            "conversation_id",
            "message_id",
            "status",
            "attempts",
            "error",
            "attempted_at",
            "next_attempt_at",
            "created_at",
        ]

    def get_error(self, dispatch: Dispatch) -> str | None:
        return explain(dispatch.problem, dispatch.code) or None
