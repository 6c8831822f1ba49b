from typing import Any

from django.http import FileResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from retrieval import actions
from retrieval.articles.download import download_of
from retrieval.articles.versions import versions_of
from retrieval.models import (
    MAX_QUESTION_LENGTH,
    MAX_TITLE_LENGTH,
    QUESTIONS_PER_DOCUMENT,
    Document,
    Status,
    Version,
)
from tenants.access import site_for
from tenants.api.base import ApiView
from tenants.api.fields import Identifier, RefusesUnknownFields, Text
from tenants.api.parsers import BoundedFormParser, BoundedJSONParser
from tenants.errors import NotFound
from tenants.models import Classification


class DocumentChangeSerializer(RefusesUnknownFields):
    title = Text(max_length=MAX_TITLE_LENGTH, required=False)
    classification = serializers.ChoiceField(Classification.values, required=False)
    site = serializers.CharField(
        max_length=50, required=False, allow_null=True, help_text="A slug, or null for every site."
    )
    published = serializers.BooleanField(
        source="is_published",
        required=False,
        # A form leaves out a box that is not ticked, which must not read as false.
        allow_null=True,
        help_text="False keeps the document, and takes it out of every search.",
    )
    questions = serializers.ListField(
        child=Text(max_length=MAX_QUESTION_LENGTH),
        max_length=QUESTIONS_PER_DOCUMENT,
        required=False,
        help_text="Other ways in which customers ask for it. The list replaces the present one.",
    )

    in_help_center = serializers.BooleanField(
        required=False,
        allow_null=True,
        help_text="It is shown there only while it is public and published.",
    )
    text = Text(required=False, trim_whitespace=False, help_text="Markdown or plain text.")

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        for name in ("is_published", "in_help_center"):
            if values.get(name) is None:
                values.pop(name, None)
        return values

    def validate_text(self, text: str) -> str:
        if text.isspace():
            self.fields["text"].fail("blank")
        return text


class NewDocumentSerializer(DocumentChangeSerializer):
    alternatives = (("title", "text"), ("file",))

    file = serializers.FileField(required=False, allow_empty_file=True)
    external_id = Identifier(
        max_length=255,
        required=False,
        allow_null=True,
        help_text="Replaces the document that has it, keeping what this request leaves out.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("file" in attrs) == ("text" in attrs):
            message = _("Send either a file, or a title and a text.")
            raise serializers.ValidationError({"text": message}, code="required")
        if "text" in attrs and "title" not in attrs:
            raise serializers.ValidationError(
                {"title": _("A text needs a title.")}, code="required"
            )
        return attrs


class DocumentQuery(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Status.values, required=False)
    external_id = serializers.CharField(max_length=255, required=False)


class DocumentSerializer(serializers.ModelSerializer[Document]):
    site = serializers.CharField(source="site.slug", allow_null=True)
    published = serializers.BooleanField(source="is_published")
    url = serializers.CharField(
        allow_null=True, help_text="Its page in the help centre, or the one that it came from."
    )
    error = serializers.CharField(allow_null=True)
    warnings = serializers.ListField(source="warning_messages", child=serializers.CharField())
    passages = serializers.IntegerField(source="passage_count")
    redacted = serializers.BooleanField(
        source="was_redacted", help_text="Some of its text looks like instructions to a model."
    )

    class Meta:
        model = Document
        fields = [
            "id",
            "title",
            "external_id",
            "url",
            "classification",
            "site",
            "published",
            "in_help_center",
            "questions",
            "status",
            "error",
            "warnings",
            "passages",
            "redacted",
            "created_at",
            "updated_at",
        ]


class DocumentDetailSerializer(DocumentSerializer):
    text = serializers.CharField(allow_blank=True)

    class Meta(DocumentSerializer.Meta):
        fields = [*DocumentSerializer.Meta.fields, "text"]


class VersionSerializer(serializers.ModelSerializer[Version]):
    class Meta:
        model = Version
        fields = ["id", "title", "text", "classification", "replaced_at"]


class KnowledgeView(ApiView):
    def document(self, id: int) -> Document:
        if document := Document.objects.visible_to(self.key).filter(id=id).first():
            return document
        raise NotFound

    def with_site_id(self, body: dict[str, Any]) -> dict[str, Any]:
        if "site" in body:
            slug = body.pop("site")
            body["site_id"] = site_for(self.key, slug).pk if slug else None
        return body


class DocumentsView(KnowledgeView):
    serializer_class = DocumentSerializer
    parser_classes = [BoundedJSONParser, BoundedFormParser]

    @extend_schema(
        operation_id="documents_list",
        parameters=[DocumentQuery],
        responses=DocumentSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Documents, newest first."""
        documents = Document.objects.visible_to(self.key).filter(**self.query(DocumentQuery))
        return self.page(documents.select_related("site", "organization"))

    @extend_schema(request=NewDocumentSerializer, responses={202: DocumentSerializer})
    def post(self, request: Request) -> Response:
        """Adds or replaces a document. Poll it until its status is ready or failed."""
        body = self.with_site_id(self.body(NewDocumentSerializer))
        title, external_id = body.pop("title", ""), body.pop("external_id", None) or ""
        if "file" in body:
            upload = actions.Upload(body.pop("file"), title, external_id)
        else:
            upload = actions.Upload.of_text(title, body.pop("text"), external_id)
        return self.one(actions.put_document_as(self.key, upload, **body), 202)


class DocumentView(KnowledgeView):
    serializer_class = DocumentDetailSerializer

    def get(self, request: Request, id: int) -> Response:
        """A document, with the text that search reads."""
        return self.one(self.document(id))

    @extend_schema(request=DocumentChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Holds from the next search on. A new text adds no readers until it is ready."""
        values = self.with_site_id(self.body(DocumentChangeSerializer))
        return self.one(actions.change_document(self.key, id, values))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the document and its stored file."""
        actions.delete_document(self.key, id)
        return Response(status=204)


class VersionsView(KnowledgeView):
    serializer_class = VersionSerializer

    @extend_schema(responses=VersionSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Its earlier texts, newest first. To go back to one, PATCH the document with it."""
        return self.page(versions_of(self.key, self.document(id)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes them all, and keeps the present text."""
        actions.delete_versions(self.key, id)
        return Response(status=204)


class FileView(KnowledgeView):
    pagination_class = None

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> FileResponse:
        """The file as it was uploaded or, for a text, as it was last saved."""
        return download_of(self.document(id))


routes = [
    ("documents/<int:id>/versions", VersionsView.as_view()),
    ("documents/<int:id>/file", FileView.as_view()),
    ("documents", DocumentsView.as_view()),
    ("documents/<int:id>", DocumentView.as_view()),
]
