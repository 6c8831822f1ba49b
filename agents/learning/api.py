from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.learning import wrong_answers
from agents.learning.sources import CONVERSATIONS_LISTED, Source, sources_of
from tenants.api.base import ApiView
from tenants.models import Role


class WrongSourceSerializer(serializers.Serializer[Any]):
    document_id = serializers.IntegerField(source="document.pk")
    title = serializers.CharField(source="document.title")
    published = serializers.BooleanField(source="document.is_published")
    other_conversation_ids = serializers.SerializerMethodField(
        help_text=f"The newest {CONVERSATIONS_LISTED} that cited it, within the key's sites."
    )
    other_conversation_count = serializers.IntegerField()

    def get_other_conversation_ids(self, source: Source) -> list[int]:
        return [answer.conversation_id for answer in source.other_answers]


class WrongAnswerSerializer(serializers.Serializer[Any]):
    message_id = serializers.IntegerField()
    conversation_id = serializers.IntegerField()
    sources = WrongSourceSerializer(many=True)


class WrongAnswerView(ApiView):
    serializer_class = WrongAnswerSerializer
    write_role = Role.OPERATOR

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Marks an answer by the AI as wrong. Its conversation then needs a person."""
        answer = wrong_answers.mark_wrong(self.key, id)
        ids = {"message_id": answer.pk, "conversation_id": answer.conversation_id}
        return self.one({**ids, "sources": sources_of(answer, self.key)})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Removes the mark. The conversation stays with the team."""
        wrong_answers.unmark_wrong(self.key, id)
        return Response(status=204)


routes = [("messages/<int:id>/wrong", WrongAnswerView.as_view())]
