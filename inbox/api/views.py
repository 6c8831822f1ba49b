from collections.abc import Callable
from typing import Any

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import translation
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.access import attachment_for, conversation_for
from inbox.actions import blocking, operators, saved_replies, transcripts, transfers, triage
from inbox.api import requests, responses
from inbox.api.catalogues import routes as catalogue_routes
from inbox.api.conversations import change_conversation, conversations_matching
from inbox.api.intake import IntakeView
from inbox.api.responses import ConversationSerializer, MessageSerializer
from inbox.api.saved_replies import routes as saved_reply_routes
from inbox.api.saved_views import routes as saved_view_routes
from inbox.attachments import UNKNOWN_TYPE, serve
from inbox.lists.queues import queues_of
from inbox.lists.selection import Selection
from inbox.models import Conversation, Message
from tenants.api.base import ApiView
from tenants.api.pagination import OldestFirst
from tenants.api.parsers import BoundedFormParser, BoundedJSONParser
from tenants.models import Grant, Role

NEW_OR_REPEATED = {201: MessageSerializer, 200: MessageSerializer}
SERVED_TYPES = (UNKNOWN_TYPE, "image/*", "audio/*")


class InboxView(ApiView):
    read_role = Role.CLIENT
    write_role = Role.OPERATOR


class ConversationsView(InboxView):
    serializer_class = ConversationSerializer

    @extend_schema(
        operation_id="conversations_list",
        parameters=[requests.ConversationQuery],
        responses=ConversationSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Conversations, newest first."""
        with self.in_own_time_zone():
            found = conversations_matching(self.key, self.query(requests.ConversationQuery))
        return self.page(
            found.select_related("contact", "site", "assignee__user", "team").prefetch_related(
                "contact__identities", "labels"
            )
        )


class CountsView(InboxView):
    read_role = Role.OPERATOR

    @extend_schema(responses={200: {"type": "object", "additionalProperties": {"type": "integer"}}})
    def get(self, request: Request) -> Response:
        """How many conversations each of the inbox's lists has. Counting stops at 1,000."""
        counts = Selection(self.key).counts()
        return Response(
            {each.slug: counts[each.slug] for each in queues_of(self.key) if not each.is_personal}
        )


class BulkView(InboxView):
    serializer_class = responses.BulkResultSerializer

    @extend_schema(request=requests.BulkChangeSerializer)
    def post(self, request: Request) -> Response:
        """Makes one change to many conversations. One that is refused stops no other."""
        change = self.body(requests.BulkChangeSerializer)
        ids = change.pop("ids")
        refusals = triage.in_bulk(ids, lambda id: change_conversation(self.key, id, change))
        refused = [{"id": id, **vars(refusal)} for id, refusal in refusals.items()]
        return self.one({"changed": sorted(set(ids) - set(refusals)), "refused": refused})


class ConversationView(InboxView):
    serializer_class = ConversationSerializer

    def get(self, request: Request, id: int) -> Response:
        return self.one(conversation_for(self.key, id))

    @extend_schema(request=requests.ConversationChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Changes the status, the snooze, the priority, the team, the assignee or the labels."""
        change_conversation(self.key, id, self.body(requests.ConversationChangeSerializer))
        return self.one(_just_changed(id))


class TransferView(InboxView):
    serializer_class = ConversationSerializer

    @extend_schema(request=requests.TransferSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Takes it from the AI, and gives it to a person or to a team's queue, with a note."""
        conversation_for(self.key, id)
        transfers.transfer(self.key, id, **self.body(requests.TransferSerializer))
        return self.one(_just_changed(id))


def _just_changed(conversation_id: int) -> Conversation:
    """Even if the change has sent it to a team that the key does not see."""
    found = Conversation.objects.select_related("contact", "site", "assignee__user", "team")
    return get_object_or_404(found, id=conversation_id)


class MessagesView(InboxView):
    serializer_class = MessageSerializer
    parser_classes = [BoundedJSONParser, BoundedFormParser]
    pagination_class = OldestFirst

    @extend_schema(parameters=[requests.MessageQuery], responses=MessageSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The conversation's messages, oldest first. A client key gets no private ones."""
        messages = conversation_for(self.key, id).messages.readable_by(self.key)
        return self.page(messages.filter(id__gt=self.query(requests.MessageQuery)["after"]))

    @extend_schema(request=requests.ReplySerializer, responses=NEW_OR_REPEATED)
    def post(self, request: Request, id: int) -> Response:
        """Writes as an operator. A public message takes the conversation over from the AI."""
        body = self.body(requests.ReplySerializer)
        message, is_new = operators.post_message(self.key, id, **body)
        return self.one(message, 201 if is_new else 200)


class SendDraftView(InboxView):
    serializer_class = MessageSerializer

    @extend_schema(request=requests.SendDraftSerializer, responses=NEW_OR_REPEATED)
    def post(self, request: Request, id: int) -> Response:
        """In draft mode, sends the AI's draft as it is or edited. A repeat returns the first."""
        sent, is_new = operators.post_draft(self.key, id, **self.body(requests.SendDraftSerializer))
        message = Message.objects.readable_by(self.key).get(id=sent.pk)
        return self.one(message, 201 if is_new else 200)


class SendSavedReplyView(InboxView):
    serializer_class = MessageSerializer

    @extend_schema(request=requests.SendSavedReplySerializer, responses=NEW_OR_REPEATED)
    def post(self, request: Request, id: int) -> Response:
        """Sends a saved reply with its file. It is refused while one of its blanks has no value."""
        conversation_for(self.key, id)
        body = self.body(requests.SendSavedReplySerializer)
        values = {name: each for name, each in body.pop("values", {}).items() if each is not None}
        text, files = saved_replies.as_message(self.key, id, body.pop("saved_reply_id"), values)
        message, is_new = operators.post_message(self.key, id, text, files=files, **body)
        return self.one(message, 201 if is_new else 200)


class TranscriptView(InboxView):
    @extend_schema(
        parameters=[requests.TranscriptQuery], responses={(200, "text/plain"): OpenApiTypes.STR}
    )
    def get(self, request: Request, id: int) -> HttpResponse:
        """The conversation as plain text, in the organization's language and time zone."""
        with_notes = self.query(requests.TranscriptQuery)["notes"]
        with self.in_own_time_zone(), translation.override(self.key.organization.language):
            return transcripts.download(self.key, id, with_notes=with_notes)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # Accept: text/plain


class TransitionView(InboxView):
    serializer_class = ConversationSerializer
    transition: Callable[[Grant, int], None] | None = None

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        assert self.transition
        self.transition(self.key, id)
        return self.one(conversation_for(self.key, id))


class HandBackFailedView(InboxView):
    serializer_class = responses.CountSerializer

    @extend_schema(request=None)
    def post(self, request: Request) -> Response:
        """After an outage, hands back every AI_ERROR conversation that nobody has taken."""
        return self.one({"count": operators.hand_back_failed(self.key)})


class BlockingView(InboxView):
    change: Callable[[Grant, int], None] | None = None

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """A blocked person's messages are stored in a resolved conversation, and not answered."""
        assert self.change
        self.change(self.key, id)
        return Response(status=204)


class AttachmentView(InboxView):
    @extend_schema(responses={(200, *SERVED_TYPES): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> FileResponse:
        """The file itself. A client key gets none from a private note."""
        return serve(attachment_for(self.key, id))

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # Accept: image/*


routes = [
    *catalogue_routes,
    *saved_reply_routes,
    *saved_view_routes,
    ("contacts/<int:id>/block", BlockingView.as_view(change=blocking.block)),
    ("contacts/<int:id>/unblock", BlockingView.as_view(change=blocking.unblock)),
    ("messages", IntakeView.as_view()),
    ("conversations/bulk", BulkView.as_view()),
    ("conversations/counts", CountsView.as_view()),
    ("conversations/hand-back-failed", HandBackFailedView.as_view()),
    ("conversations/<int:id>", ConversationView.as_view()),
    ("conversations/<int:id>/messages", MessagesView.as_view()),
    ("conversations/<int:id>/send-draft", SendDraftView.as_view()),
    ("conversations/<int:id>/send-saved-reply", SendSavedReplyView.as_view()),
    ("conversations/<int:id>/transcript", TranscriptView.as_view()),
    ("conversations/<int:id>/transfer", TransferView.as_view()),
    ("conversations/<int:id>/take-over", TransitionView.as_view(transition=operators.take_over)),
    ("conversations/<int:id>/hand-back", TransitionView.as_view(transition=operators.hand_back)),
    ("conversations/<int:id>/resolve", TransitionView.as_view(transition=operators.resolve)),
    ("conversations/<int:id>/reopen", TransitionView.as_view(transition=operators.reopen)),
]
