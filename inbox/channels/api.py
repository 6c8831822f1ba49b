from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import ChoiceField

from inbox.access import conversation_for
from inbox.api.responses import MessageSerializer
from inbox.channels import accounts, operators, serializers
from inbox.channels.adapter import WrongSetting
from inbox.channels.forms import SettingsForm
from inbox.channels.registry import ADAPTERS
from inbox.channels.serializers import AccountSerializer, SettingsSerializers
from inbox.models import ChannelAccount, Message
from tenants.access import default_site_for, site_for
from tenants.api.base import ApiView
from tenants.api.fields import Body
from tenants.errors import NotFound
from tenants.models import Role


def _connectable() -> dict[str, tuple[type[SettingsForm], SettingsSerializers]]:
    return {
        kind: (adapter.settings_form, adapter.settings_serializers)
        for kind, adapter in ADAPTERS.items()
        if adapter.settings_form and adapter.settings_serializers
    }


def _any_channel(shape: str, *, many: bool = False) -> Any:
    """For the OpenAPI schema: the shape of whichever channel it is."""
    each = [getattr(shapes, shape) for _form, shapes in _connectable().values()]
    return PolymorphicProxySerializer(
        component_name=f"AnyChannel{shape.title()}",
        serializers=each,
        resource_type_field_name=None,
        many=many or None,
    )


@contextmanager
def _named_as_in(serializer: Any) -> Iterator[None]:
    """The API may have another name for a setting than the form has."""
    try:
        yield
    except WrongSetting as error:
        names = {field.source: name for name, field in serializer().fields.items()}
        error.field = names.get(error.field, error.field)
        raise


class KindSerializer(Body):
    def get_fields(self) -> dict[str, Any]:
        return {"kind": ChoiceField(list(_connectable()))}


class AccountView(ApiView):
    def shown(self, account: ChannelAccount) -> Any:
        shapes = ADAPTERS[account.kind].settings_serializers
        serializer = shapes.shown if shapes else AccountSerializer
        return serializer(account, context=self.get_serializer_context()).data


class ChannelsView(AccountView):
    @extend_schema(operation_id="channels_list", responses=_any_channel("shown", many=True))
    def get(self, request: Request) -> Response:
        """The channel accounts of this key's sites. Their secrets are never shown."""
        visible = ChannelAccount.objects.visible_to(self.key).select_related("site")
        page = self.paginate_queryset(visible) or []
        return self.get_paginated_response([self.shown(account) for account in page])

    @extend_schema(request=_any_channel("new"), responses={201: _any_channel("shown")})
    def post(self, request: Request) -> Response:
        """Connects a WhatsApp number or a mailbox. Meta or a forwarder posts to `webhook_url`."""
        kind = self.body(KindSerializer)["kind"]
        form, shapes = _connectable()[kind]
        body = self.body(shapes.new)
        site = site_for(self.key, body["site"]) if "site" in body else default_site_for(self.key)
        external_id, values = body[form.id_field], form.to_store(body)
        accounts.check_is_new(self.key, kind, external_id)
        with _named_as_in(shapes.new):
            trial = accounts.try_settings(ADAPTERS[kind], external_id, values)
        values["poll_cursor"] = trial.poll_cursor
        account = accounts.connect(self.key, kind, external_id, site, **values)
        return Response(self.shown(account), 201)


class ChannelView(AccountView):
    @extend_schema(responses=_any_channel("shown"))
    def get(self, request: Request, id: int) -> Response:
        return Response(self.shown(accounts.account_for(self.key, id)))

    @extend_schema(request=_any_channel("change"), responses=_any_channel("shown"))
    def patch(self, request: Request, id: int) -> Response:
        """Replaces settings, or moves the account's future conversations to another site."""
        account = accounts.account_for(self.key, id)
        if account.kind not in _connectable():
            raise NotFound
        form, shapes = _connectable()[account.kind]
        body = self.body(shapes.change)
        site = site_for(self.key, body["site"]) if "site" in body else None
        values = form.to_store(body)
        with _named_as_in(shapes.change):
            trial = accounts.try_settings(
                ADAPTERS[account.kind], account.external_id, values, account
            )
        values["poll_cursor"] = trial.poll_cursor
        return Response(self.shown(accounts.change(self.key, id, site, **values)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Disconnects the account and forgets its secrets. Its conversations stay."""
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


routes = [
    ("channels", ChannelsView.as_view()),
    ("channels/<int:id>", ChannelView.as_view()),
    ("conversations/<int:id>/messages/<int:message_id>/retry", RetryView.as_view()),
    ("conversations/<int:id>/templates", TemplatesView.as_view()),
    ("conversations/<int:id>/send-template", SendTemplateView.as_view()),
]
