from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from retrieval.api import KnowledgeView
from retrieval.models import (
    MAX_SOURCE_HOURS,
    MAX_SOURCE_PAGES,
    MAX_URL_LENGTH,
    Source,
    SourcePage,
    SourceStatus,
)
from retrieval.sources import actions, progress
from retrieval.sources.outcomes import error_of
from tenants.api.fields import RefusesUnknownFields
from tenants.errors import NotFound
from tenants.models import Classification


class NewWebsiteSerializer(RefusesUnknownFields):
    url = serializers.CharField(max_length=MAX_URL_LENGTH, help_text="Pages under it are imported.")
    every_hours = serializers.IntegerField(
        min_value=1, max_value=MAX_SOURCE_HOURS, required=False, help_text="24 unless given."
    )
    max_pages = serializers.IntegerField(
        min_value=1, max_value=MAX_SOURCE_PAGES, required=False, help_text="500 unless given."
    )
    classification = serializers.ChoiceField(Classification.values, required=False)
    site = serializers.CharField(
        max_length=50, required=False, allow_null=True, help_text="A slug, or null for every site."
    )


class WebsiteChangeSerializer(NewWebsiteSerializer):
    url = serializers.CharField(max_length=MAX_URL_LENGTH, required=False)
    paused = serializers.BooleanField(
        source="is_paused", required=False, help_text="Stops syncing, and keeps the documents."
    )


class WebsiteSerializer(serializers.ModelSerializer[Source]):
    site = serializers.CharField(source="site.slug", allow_null=True)
    paused = serializers.BooleanField(source="is_paused")
    status = serializers.CharField(help_text="`syncing`, `ready` or `failed`.")
    pages = serializers.IntegerField(source="page_count", help_text="Its documents.")
    waiting = serializers.IntegerField(source="waiting_count", help_text="Found and not yet read.")
    error = serializers.SerializerMethodField()
    next_sync_at = serializers.SerializerMethodField()

    class Meta:
        model = Source
        fields = [
            "id",
            "url",
            "every_hours",
            "max_pages",
            "site",
            "classification",
            "paused",
            "status",
            "pages",
            "waiting",
            "reached_limit",
            "error",
            "synced_at",
            "next_sync_at",
            "created_at",
        ]

    def get_error(self, source: Source) -> str | None:
        return error_of(source.problem) if source.status == SourceStatus.FAILED else None

    def get_next_sync_at(self, source: Source) -> datetime | None:
        return None if source.status == SourceStatus.SYNCING else source.work_due_at


class SkippedPageSerializer(serializers.Serializer[SourcePage]):
    url = serializers.CharField()
    code = serializers.SerializerMethodField()
    reason = serializers.SerializerMethodField()
    document_id = serializers.IntegerField(
        allow_null=True, help_text="Its document, if it has one."
    )

    def get_code(self, page: SourcePage) -> str:
        return progress.code_for(page)

    def get_reason(self, page: SourcePage) -> str:
        return progress.reason_for(page)


class SourceBaseView(KnowledgeView):
    serializer_class: Any = WebsiteSerializer

    def source(self, id: int) -> Source:
        if source := progress.sources_for(self.key).filter(id=id).first():
            return source
        raise NotFound


class SourcesView(SourceBaseView):
    @extend_schema(operation_id="sources_list", responses=WebsiteSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Websites, newest first."""
        return self.page(progress.sources_for(self.key))

    @extend_schema(request=NewWebsiteSerializer, responses={202: WebsiteSerializer})
    def post(self, request: Request) -> Response:
        """Imports a website and keeps it in step. Poll it until its status is ready or failed."""
        source = actions.add_source(self.key, **self.with_site_id(self.body(NewWebsiteSerializer)))
        return self.one(self.source(source.pk), 202)


class SourceView(SourceBaseView):
    def get(self, request: Request, id: int) -> Response:
        """A website, and how far its sync has come."""
        return self.one(self.source(id))

    @extend_schema(request=WebsiteChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """A new site or classification reaches its documents. A new url or limit starts a sync."""
        actions.change_source(self.key, id, self.with_site_id(self.body(WebsiteChangeSerializer)))
        return self.one(self.source(id))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the website and its documents."""
        actions.delete_source(self.key, id)
        return Response(status=204)


class SyncView(SourceBaseView):
    @extend_schema(request=None, responses={202: WebsiteSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Reads the website again now."""
        actions.sync_source(self.key, id)
        return self.one(self.source(id), 202)


class RestoreView(SourceBaseView):
    @extend_schema(request=None, responses={202: WebsiteSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Syncs, and imports again the pages whose documents were deleted by hand."""
        actions.restore_pages(self.key, id)
        return self.one(self.source(id), 202)


class SkippedView(SourceBaseView):
    serializer_class = SkippedPageSerializer

    @extend_schema(responses=SkippedPageSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The addresses that the last sync did not import, and why."""
        return self.page(progress.skipped_pages(self.key, self.source(id)))


routes = [
    ("sources", SourcesView.as_view()),
    ("sources/<int:id>", SourceView.as_view()),
    ("sources/<int:id>/sync", SyncView.as_view()),
    ("sources/<int:id>/restore", RestoreView.as_view()),
    ("sources/<int:id>/skipped", SkippedView.as_view()),
]
