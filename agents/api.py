from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.admin.gap_api import routes as gap_routes
from agents.answering import answer_from
from agents.learning.api import routes as learning_routes
from agents.tools.api import routes as tool_routes
from retrieval.search import Audience, SearchRequest, search
from retrieval.search.run import MAX_QUERY_LENGTH
from retrieval.search.tuning import PRIORITIES
from tenants.access import site_for
from tenants.api.base import ApiView
from tenants.api.fields import Body, Text
from tenants.errors import Forbidden
from tenants.models import Role

OPTIONAL: dict[str, Any] = {"default": None, "allow_null": True}


class QuerySerializer(Body):
    question = Text(max_length=MAX_QUERY_LENGTH)
    site = serializers.CharField(max_length=50, help_text="Else every site of the key.", **OPTIONAL)
    priority = serializers.ChoiceField(PRIORITIES, help_text="debug is for admins.", **OPTIONAL)
    use_case = serializers.CharField(
        max_length=30, help_text="suggest, chat and evaluation imply a priority.", **OPTIONAL
    )
    top_k = serializers.IntegerField(min_value=1, max_value=50, **OPTIONAL)
    min_score = serializers.FloatField(min_value=0, max_value=1, **OPTIONAL)
    rerank = serializers.BooleanField(**OPTIONAL)
    answer = serializers.BooleanField(default=True)


class SourceSerializer(serializers.Serializer[Any]):
    document_id = serializers.IntegerField()
    title = serializers.CharField()
    section = serializers.CharField(allow_blank=True)
    page = serializers.IntegerField(allow_null=True)
    score = serializers.FloatField(allow_null=True, help_text="Null from Google File Search.")


class HitSerializer(SourceSerializer):
    text = serializers.CharField()


class RagMetaSerializer(serializers.Serializer[Any]):
    hnswTuningEnabled = serializers.BooleanField()
    hnswTuningSupported = serializers.BooleanField()
    efSearchRequested = serializers.IntegerField(allow_null=True)
    efSearchApplied = serializers.IntegerField(allow_null=True)
    vectorQueryDurationMs = serializers.IntegerField()
    scan = serializers.ChoiceField(["exact", "hnsw"], allow_null=True)


class QueryResultSerializer(serializers.Serializer[Any]):
    answer = serializers.CharField(allow_null=True)
    results = HitSerializer(many=True)
    context = serializers.CharField(allow_blank=True)  # type: ignore[assignment]
    sources = SourceSerializer(many=True, help_text="The results that are in the context.")
    metrics = serializers.DictField(child=serializers.IntegerField())
    ragMeta = RagMetaSerializer()


class QueryView(ApiView):
    write_role = Role.CLIENT

    @extend_schema(request=QuerySerializer, responses=QueryResultSerializer)
    def post(self, request: Request) -> Response:
        """Searches the knowledge that this key may see, and answers from it."""
        body = self.body(QuerySerializer)
        if body["priority"] == "debug" and not self.key.has_role(Role.ADMIN):
            raise Forbidden("wrong_role", _("The debug priority is for admins."), "priority")
        body["question"] = self.key.organization.without_cards(body["question"])
        slug, wants_answer = body.pop("site"), body.pop("answer")
        audience = Audience.of(self.key, site_for(self.key, slug).pk if slug else None)
        asked = SearchRequest(audience=audience, **body)
        result = search(asked)
        return Response(
            {
                "answer": answer_from(asked, result) if wants_answer else None,
                "results": HitSerializer(result.hits, many=True).data,
                "context": result.context,
                "sources": SourceSerializer(result.used, many=True).data,
                "metrics": result.metrics,
                "ragMeta": result.rag_meta,
            }
        )


routes = [("rag/query", QueryView.as_view()), *learning_routes, *gap_routes, *tool_routes]
