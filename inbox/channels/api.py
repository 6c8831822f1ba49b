from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.access import conversation_for
from inbox.api.responses import MessageSerializer
from inbox.channels import accounts, operators, serializers
from inbox.channels.serializers import ChannelSerializer
from inbox.channels.whatsapp.fields import SECRETS
from inbox.models import ChannelAccount, Message
from tenants.access import default_site_for, site_for
from tenants.api.base import ApiView
from tenants.models import Role


class ChannelsView(ApiView):
    serializer_class = ChannelSerializer

    @extend_schema(operation_id="channels_list", responses=ChannelSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The WhatsApp numbers of this key's sites. Their secrets are never shown."""
        return self.page(ChannelAccount.objects.visible_to(self.key).select_related("site"))

    @extend_schema(request=serializers.NewChannelSerializer, responses={201: ChannelSerializer})
    def post(self, request: Request) -> Response:
        """Connects a WhatsApp number. Give Meta the `webhook_url` that comes back."""
        body = self.body(serializers.NewChannelSerializer)
        site = site_for(self.key, body["site"]) if "site" in body else default_site_for(self.key)
        account = accounts.connect(
            self.key, body["kind"], body["phone_number_id"], site, **_settings(body)
        )
        return self.one(account, 201)


class ChannelView(ApiView):
    serializer_class = ChannelSerializer

    def get(self, request: Request, id: int) -> Response:
        return self.one(accounts.account_for(self.key, id))

    @extend_schema(request=serializers.ChannelChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Replaces secrets, or moves the number's future conversations to another site."""
        body = self.body(serializers.ChannelChangeSerializer)
        site = site_for(self.key, body["site"]) if "site" in body else None
        return self.one(accounts.change(self.key, id, site, **_settings(body)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Disconnects the number and forgets its secrets. Its conversations stay."""
        accounts.disconnect(self.key, id)
        return Response(status=204)


class OperatorView(ApiView):
    serializer_class = MessageSerializer
    pagination_class = None
    read_role = write_role = Role.OPERATOR

    def message(self, message: Message, status: int = 200) -> Response:
        return self.one(Message.objects.readable_by(self.key).get(id=message.pk), status)


class RetryView(OperatorView):
    @extend_schema(request=None)
    def post(self, request: Request, id: int, message_id: int) -> Response:
        """Sends again a message that failed, or that has been unknown for five minutes."""
        return self.message(operators.retry(self.key, id, message_id))


class TemplatesView(OperatorView):
    @extend_schema(
        parameters=[serializers.TemplateQuery], responses=serializers.TemplateListSerializer
    )
    def get(self, request: Request, id: int) -> Response:
        """The approved templates of the number that this customer wrote to."""
        afresh = self.query(serializers.TemplateQuery)["refresh"]
        page = {"results": operators.templates_for(self.key, id, afresh=afresh), "next": None}
        return Response(serializers.TemplateListSerializer(page).data)


class SendTemplateView(OperatorView):
    @extend_schema(
        request=serializers.SendTemplateSerializer,
        responses={201: MessageSerializer, 200: MessageSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        """Sends a template, which is allowed outside the 24-hour window too."""
        conversation_for(self.key, id)
        body = self.body(serializers.SendTemplateSerializer)
        message, is_new = operators.send_template(self.key, id, **body)
        return self.message(message, 201 if is_new else 200)


def _settings(body: dict[str, Any]) -> dict[str, Any]:
    return {
        "secrets": {name: body.get(name, "") for name in SECRETS},
        "parent_id": body.get("business_account_id", ""),
    }


routes = [
    ("channels", ChannelsView.as_view()),
    ("channels/<int:id>", ChannelView.as_view()),
    ("conversations/<int:id>/messages/<int:message_id>/retry", RetryView.as_view()),
    ("conversations/<int:id>/templates", TemplatesView.as_view()),
    ("conversations/<int:id>/send-template", SendTemplateView.as_view()),
]
