from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.chat.secret import remove_secret, replace_secret, secret_of
from tenants.api.base import ApiView


class ChatSecretSerializer(serializers.Serializer[Any]):
    created_at = serializers.DateTimeField(allow_null=True, help_text="Null while there is none.")


class NewChatSecretSerializer(serializers.Serializer[Any]):
    secret = serializers.CharField(help_text="Shown only now. Sign with it as it is, by HS256.")


class ChatSecretView(ApiView):
    serializer_class = ChatSecretSerializer

    def get(self, request: Request) -> Response:
        """Whether there is a secret for signing customers into the chat."""
        return self.one(secret_of(self.key.organization_id) or {"created_at": None})

    @extend_schema(request=None, responses={201: NewChatSecretSerializer})
    def post(self, request: Request) -> Response:
        """Makes the secret or replaces it, which signs out everyone whom the old one signed in."""
        return Response({"secret": replace_secret(self.key)}, 201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Nobody can sign in until another is made."""
        remove_secret(self.key)
        return Response(status=204)


routes = [("chat-secret", ChatSecretView.as_view())]
