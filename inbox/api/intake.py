"""`POST /messages`, the busiest route."""

from functools import cache
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.api.requests import IncomingSerializer
from inbox.api.responses import MessageSerializer
from inbox.models import Channel, Message
from tenants.access import default_site_for, site_for
from tenants.api.base import ApiView
from tenants.api.parsers import BoundedFormParser, BoundedJSONParser
from tenants.errors import NotFound
from tenants.models import Role


class IntakeView(ApiView):
    serializer_class = MessageSerializer
    parser_classes = [BoundedJSONParser, BoundedFormParser]
    read_role = write_role = Role.CLIENT

    @extend_schema(
        request=IncomingSerializer, responses={201: MessageSerializer, 200: MessageSerializer}
    )
    def post(self, request: Request) -> Response:
        """Accepts a customer's message. The agent answers once the customer falls silent."""
        with self.in_own_time_zone():
            slug, incoming = read_message(request.data)
        site = site_for(self.key, slug) if slug else default_site_for(self.key)
        message, is_new = receive_message(
            self.key.organization, site, incoming, actor=self.key.actor
        )
        if not is_new and not (
            self.key.sees_site(message.conversation.site_id)
            and self.key.sees_team(message.conversation.team_id)
        ):
            raise NotFound(field="external_id")
        shown = _TextOnly(message) if is_new and not incoming.files else message
        return Response(_shared(MessageSerializer).to_representation(shown), 201 if is_new else 200)


def read_message(data: Any) -> tuple[str | None, Incoming]:
    """With the slug of the site that it names, if any."""
    body = _shared(IncomingSerializer).run_validation(data)
    slug = body.pop("site", None)
    return slug, Incoming(Sender(Channel.API.value, **body.pop("contact")), **body)


@cache
def _shared(serializer_class: type[Serializer[Any]]) -> Serializer[Any]:
    """Building a serializer's fields costs more than storing the message."""
    return serializer_class()


class _TextOnly:
    """A message known to have no citations and no files, so that none are looked for."""

    citations = attachments = ()

    def __init__(self, message: Message) -> None:
        self._message = message

    def __getattr__(self, name: str) -> Any:
        return getattr(self._message, name)
