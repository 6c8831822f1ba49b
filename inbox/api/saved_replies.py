"""The team's saved replies. An operator's own are not in the API."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.actions import presets
from inbox.actions.saved_replies import saved_reply_for, serve_file
from inbox.attachments import UNKNOWN_TYPE
from inbox.models import SavedReply, SavedReplyFile
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.access import require_every_site
from tenants.api.base import ApiView
from tenants.api.fields import OPTIONAL, RefusesUnknownFields, Text
from tenants.api.parsers import BoundedFormParser, BoundedJSONParser
from tenants.models import Role


class SavedReplyFileSerializer(serializers.ModelSerializer[SavedReplyFile]):
    class Meta:
        model = SavedReplyFile
        fields = ["name", "size"]


class SavedReplySerializer(serializers.ModelSerializer[SavedReply]):
    file = SavedReplyFileSerializer(source="carried", allow_null=True)

    class Meta:
        model = SavedReply
        fields = ["id", "shortcut", "text", "file"]


class SavedReplyChangeSerializer(RefusesUnknownFields):
    shortcut = serializers.SlugField(max_length=40, allow_unicode=True)
    text = Text(max_length=MAX_TEXT_LENGTH)
    file = serializers.FileField(help_text="Multipart only. Null removes it.", **OPTIONAL)


class Base(ApiView):
    serializer_class = SavedReplySerializer
    parser_classes = [BoundedJSONParser, BoundedFormParser]
    read_role = Role.OPERATOR

    def save(self, reply: SavedReply) -> SavedReply:
        body = self.body(SavedReplyChangeSerializer, partial=reply.pk is not None)
        reply.shortcut = body.get("shortcut", reply.shortcut)
        reply.text = body.get("text", reply.text)
        presets.save_saved_reply(
            reply, actor=self.key.actor, file=body.get("file"), drops_file="file" in body
        )
        return saved_reply_for(self.key, reply.pk)


class SavedRepliesView(Base):
    @extend_schema(operation_id="saved_replies_list", responses=SavedReplySerializer(many=True))
    def get(self, request: Request) -> Response:
        """With their {blanks} still to be filled in."""
        return self.page(SavedReply.objects.usable_by(self.key).select_related("attachment"))

    @extend_schema(request=SavedReplyChangeSerializer, responses={201: SavedReplySerializer})
    def post(self, request: Request) -> Response:
        return self.one(self.save(SavedReply(organization_id=self.key.organization_id)), 201)


class SavedReplyView(Base):
    def get(self, request: Request, id: int) -> Response:
        return self.one(saved_reply_for(self.key, id))

    @extend_schema(request=SavedReplyChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        return self.one(self.save(self._to_change(id)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        presets.delete_saved_reply(self._to_change(id), actor=self.key.actor)
        return Response(status=204)

    def _to_change(self, reply_id: int) -> SavedReply:
        reply = saved_reply_for(self.key, reply_id)
        require_every_site(self.key)
        return reply


class SavedReplyFileView(Base):
    @extend_schema(responses={(200, UNKNOWN_TYPE): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> FileResponse:
        return serve_file(self.key, id)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


routes = [
    ("saved-replies", SavedRepliesView.as_view()),
    ("saved-replies/<int:id>", SavedReplyView.as_view()),
    ("saved-replies/<int:id>/file", SavedReplyFileView.as_view()),
]
