"""The gaps' pages, for programs."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.admin.gap_pages import rows
from agents.learning import actions
from agents.learning.people import people_in
from agents.learning.questions import QUESTIONS_READ, questions_of
from agents.models import Gap
from retrieval.models import Document
from tenants.api.base import ApiView
from tenants.api.fields import RefusesUnknownFields, id_field
from tenants.errors import NotFound

LISTS = ["to_fill", "closed", "dismissed"]


class GapQuery(serializers.Serializer[Any]):
    view = serializers.ChoiceField(LISTS, default=LISTS[0])


class ProposalSerializer(serializers.Serializer[Any]):
    document_id = serializers.IntegerField(source="document.pk")
    title = serializers.CharField(source="document.title")
    picked_by = serializers.IntegerField(help_text="Customers. With 0, it is only the nearest.")


class GapSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="gap.pk")
    title = serializers.CharField(help_text="Its most typical question.")
    site = serializers.CharField(source="gap.site.slug")
    status = serializers.CharField(
        source="status.name",
        help_text="open, picked, checking, failing, closed, back, lost or dismissed.",
    )
    customers = serializers.IntegerField(source="gap.customers", help_text="Since it last closed.")
    wrong_answers = serializers.IntegerField(source="gap.wrong_answers")
    last_asked_at = serializers.DateTimeField(source="gap.last_asked_at")
    proposed_article = ProposalSerializer(source="proposal", allow_null=True)


class GapDetailSerializer(GapSerializer):
    document_id = serializers.IntegerField(allow_null=True, help_text="Its article.")
    questions = serializers.ListField(
        child=serializers.CharField(), help_text=f"The newest {QUESTIONS_READ}, redacted."
    )


class GapLinkSerializer(RefusesUnknownFields):
    document_id = id_field()


class GapMergeSerializer(RefusesUnknownFields):
    other_id = id_field()


class GapsView(ApiView):
    serializer_class = GapSerializer

    @extend_schema(
        operation_id="gaps_list", parameters=[GapQuery], responses=GapSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """Knowledge gaps, newest first."""
        gaps = Gap.objects.visible_to(self.key).select_related("site", "organization")
        page = self.paginate_queryset(getattr(gaps, self.query(GapQuery)["view"])())
        found = rows(list(page or []), self.key)
        return self.get_paginated_response(self.get_serializer(found, many=True).data)


class OneGapView(ApiView):
    serializer_class = GapDetailSerializer

    def find(self, id: int) -> Gap:
        if gap := Gap.objects.visible_to(self.key).filter(id=id).first():
            return gap
        raise NotFound

    def show(self, id: int) -> Response:
        gap = self.find(id)
        questions = questions_of([gap])[gap.pk]
        people = people_in(question.conversation for question in questions)
        article = Document.objects.visible_to(self.key).filter(id=gap.article_id or 0)
        details = {
            "document_id": article.values_list("id", flat=True).first(),
            "questions": [people[each.conversation_id].redact(each.text) for each in questions],
        }
        for row in rows([gap], self.key):
            return self.one(row | details)
        raise NotFound  # erased a moment ago


class GapView(OneGapView):
    def get(self, request: Request, id: int) -> Response:
        """A gap, with its questions."""
        return self.show(id)


class GapLinkView(OneGapView):
    @extend_schema(request=GapLinkSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Adds the gap's questions to an existing article, and has the agent tested on it."""
        actions.link_article(self.key, self.find(id).pk, **self.body(GapLinkSerializer))
        return self.show(id)


class GapMergeView(OneGapView):
    @extend_schema(request=GapMergeSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Folds another gap of the same site into this one."""
        actions.merge_gaps(self.key, self.find(id).pk, **self.body(GapMergeSerializer))
        return self.show(id)


routes = [
    ("gaps", GapsView.as_view()),
    ("gaps/<int:id>", GapView.as_view()),
    ("gaps/<int:id>/link", GapLinkView.as_view()),
    ("gaps/<int:id>/merge", GapMergeView.as_view()),
]
