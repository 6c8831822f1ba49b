"""What helps an operator, in the inbox and by API: suggestions, sources in full, and traces."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.copilot.citations import citation_for, in_its_document
from agents.copilot.suggestions import NoSuggestion, suggest_reply
from agents.copilot.traces import steps_for
from agents.models import Run
from inbox.api.responses import CitationSerializer
from tenants.accounts.views import member_required
from tenants.api.base import ApiView
from tenants.errors import NotFound, Refused, error_body
from tenants.middleware import MemberRequest
from tenants.models import Role


@require_POST
@member_required
def suggest(request: MemberRequest, conversation_id: int) -> HttpResponse:
    try:
        suggestion = suggest_reply(request.member, conversation_id)
    except NotFound:
        raise
    except Refused as refusal:
        if isinstance(refusal, NoSuggestion) and refusal.nearest:
            context = {"conversation_id": conversation_id, "found": refusal.nearest}
            return render(request, "agents/nearest.html", context)
        return HttpResponse(refusal.message, "text/plain; charset=utf-8", status=refusal.status)
    return render(request, "inbox/suggestion.html", {"suggestion": suggestion})


@require_safe
@member_required
def source(request: MemberRequest, citation_id: int) -> HttpResponse:
    citation = citation_for(request.member, citation_id)
    context = {"citation": citation, "reading": in_its_document(citation)}
    return render(request, "inbox/source.html", context)


class SuggestionSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    citations = CitationSerializer(many=True)
    is_public = serializers.BooleanField(help_text="False if it drew on any other document.")


class NearPassageSerializer(serializers.Serializer[Any]):
    document_id = serializers.IntegerField(source="document.pk")
    title = serializers.CharField(source="document.title")
    classification = serializers.CharField(source="document.classification")
    url = serializers.CharField(source="document.url", allow_null=True)
    section = serializers.CharField(allow_blank=True)
    text = serializers.CharField(source="passage")


class SuggestView(ApiView):
    serializer_class = SuggestionSerializer
    write_role = Role.OPERATOR

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Drafts a reply from the knowledge that this key may see, and sends nothing.

        With no answer it is a 409, `no_suggestion`, with the `nearest` passages beside `error`.
        """
        try:
            return self.one(suggest_reply(self.key, id))
        except NoSuggestion as refusal:
            nearest = NearPassageSerializer(refusal.nearest, many=True).data
            return Response(error_body(refusal.code, refusal.message) | {"nearest": nearest}, 409)


class RunSerializer(serializers.ModelSerializer[Run]):
    steps = serializers.ListField(child=serializers.DictField())

    class Meta:
        model = Run
        fields = [
            *("id", "conversation_id", "outcome", "attempt", "error", "model", "model_version"),
            *("input_tokens", "output_tokens", "cost_usd", "duration_ms", "started_at", "steps"),
        ]


class RunView(ApiView):
    serializer_class = RunSerializer
    read_role = Role.OPERATOR

    def get(self, request: Request, id: int) -> Response:
        """What the AI did for a message. Passages that this key may not see are only counted."""
        run = Run.objects.visible_to(self.key).filter(id=id).first()
        if run is None:
            raise NotFound
        run.steps = steps_for(run, self.key)
        return self.one(run)


urlpatterns = [
    path("<int:conversation_id>/suggest/", suggest, name="suggest_reply"),
    path("sources/<int:citation_id>/", source, name="source"),
]
routes = [
    ("conversations/<int:id>/suggest", SuggestView.as_view()),
    ("runs/<int:id>", RunView.as_view()),
]
