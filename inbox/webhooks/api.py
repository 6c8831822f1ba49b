from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.models import Webhook
from inbox.webhooks import actions, serializers
from inbox.webhooks.serializers import (
    DeliverySerializer,
    WebhookSerializer,
    WebhookWithSecretSerializer,
)
from tenants.access import site_for
from tenants.api.base import ApiView
from tenants.errors import NotFound
from tenants.models import Grant


class WebhooksView(ApiView):
    serializer_class = WebhookSerializer

    @extend_schema(operation_id="webhooks_list", responses=WebhookSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The webhooks that reach no further than this key."""
        return self.page(Webhook.objects.visible_to(self.key))

    @extend_schema(
        request=serializers.NewWebhookSerializer, responses={201: WebhookWithSecretSerializer}
    )
    def post(self, request: Request) -> Response:
        """Adds a webhook. Its deliveries are signed to Standard Webhooks."""
        body = self.body(serializers.NewWebhookSerializer)
        site_ids = _site_ids(self.key, body.pop("sites", []))
        return _with_secret(*actions.create(self.key, site_ids=site_ids, **body), 201)


class WebhookView(ApiView):
    serializer_class = WebhookSerializer

    def get(self, request: Request, id: int) -> Response:
        return self.one(actions.webhook_for(self.key, id))

    @extend_schema(request=serializers.WebhookChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Changes a webhook. While it is off, nothing is kept for it."""
        body = self.body(serializers.WebhookChangeSerializer)
        if "sites" in body:
            body["site_ids"] = _site_ids(self.key, body.pop("sites"))
        return self.one(actions.change(self.key, id, body))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes a webhook, and what it has not yet received."""
        actions.remove(self.key, id)
        return Response(status=204)


class SecretView(ApiView):
    @extend_schema(request=None, responses=WebhookWithSecretSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Makes a new secret, which signs every attempt from now on. So does the old, for a day."""
        return _with_secret(*actions.replace_secret(self.key, id), 200)


class DeliveriesView(ApiView):
    serializer_class = DeliverySerializer

    @extend_schema(parameters=[serializers.DeliveryQuery], responses=DeliverySerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The last 30 days' deliveries, newest first."""
        deliveries = actions.deliveries_for(self.key).filter(
            webhook=actions.webhook_for(self.key, id)
        )
        return self.page(deliveries.filter(**self.query(serializers.DeliveryQuery)))


class ResendView(ApiView):
    serializer_class = DeliverySerializer

    @extend_schema(request=None)
    def post(self, request: Request, id: int, delivery_id: int) -> Response:
        """Sends a delivery again, under the same webhook-id."""
        if not actions.webhook_for(self.key, id).dispatches.filter(id=delivery_id).exists():
            raise NotFound
        return self.one(actions.resend(self.key, delivery_id))


def _site_ids(grant: Grant, slugs: list[str]) -> list[int]:
    return [site_for(grant, slug, "sites").pk for slug in slugs]


def _with_secret(webhook: Webhook, secret: str, status: int) -> Response:
    return Response(WebhookWithSecretSerializer(webhook, context={"secret": secret}).data, status)


routes = [
    ("webhooks", WebhooksView.as_view()),
    ("webhooks/<int:id>", WebhookView.as_view()),
    ("webhooks/<int:id>/replace-secret", SecretView.as_view()),
    ("webhooks/<int:id>/deliveries", DeliveriesView.as_view()),
    ("webhooks/<int:id>/deliveries/<int:delivery_id>/resend", ResendView.as_view()),
]
