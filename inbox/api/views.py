from collections.abc import Callable

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.access import conversation_for
from inbox.actions import operators
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.api import serializers
from inbox.api.serializers import ConversationSerializer, MessageSerializer
from inbox.models import Channel, Conversation, Identity, Message
from tenants.access import default_site_for, site_for
from tenants.api.base import ApiView
from tenants.api.pagination import OldestFirst
from tenants.errors import NotFound
from tenants.models import Grant, Role

NEW_OR_REPEATED = {201: MessageSerializer, 200: MessageSerializer}


class InboxView(ApiView):
    read_role = Role.CLIENT
    write_role = Role.OPERATOR


class IntakeView(InboxView):
    serializer_class = MessageSerializer
    write_role = Role.CLIENT

    @extend_schema(request=serializers.IncomingSerializer, responses=NEW_OR_REPEATED)
    def post(self, request: Request) -> Response:
        """Accepts a customer's message. The agent answers once the customer falls silent."""
        body = self.body(serializers.IncomingSerializer)
        slug = body.pop("site", None)
        site = site_for(self.key, slug) if slug else default_site_for(self.key)
        incoming = Incoming(Sender(Channel.API.value, **body.pop("contact")), **body)
        message, is_new = receive_message(
            self.key.organization, site, incoming, actor=self.key.actor
        )
        if not is_new and not self.key.sees_site(message.conversation.site_id):
            raise NotFound(field="external_id")
        return self.one(message, 201 if is_new else 200)


class ConversationsView(InboxView):
    serializer_class = ConversationSerializer

    @extend_schema(
        operation_id="conversations_list",
        parameters=[serializers.ConversationQuery],
        responses=ConversationSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Conversations, newest first."""
        query = self.query(serializers.ConversationQuery)
        found: QuerySet[Conversation] = Conversation.objects.visible_to(self.key)
        if "contact" in query:
            found = self._of_contact(found, query["contact"])
        if "updated_since" in query:
            found = found.filter(updated_at__gte=query["updated_since"])
        if "status" in query:
            found = found.filter(status=query["status"])
        return self.page(
            found.select_related("contact", "site").prefetch_related("contact__identities")
        )

    def _of_contact(self, found: QuerySet[Conversation], name: str) -> QuerySet[Conversation]:
        # Never both: one customer's external id may be another's id.
        known = Identity.objects.filter(organization_id=self.key.organization_id, external_id=name)
        if name.isascii() and name.isdigit() and not known.exists():
            return found.filter(contact__id=int(name))
        return found.filter(contact__in=known.values("contact"))


class ConversationView(InboxView):
    serializer_class = ConversationSerializer

    def get(self, request: Request, id: int) -> Response:
        return self.one(conversation_for(self.key, id))

    @extend_schema(request=serializers.ConversationChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Changes the status or the priority."""
        operators.update(self.key, id, **self.body(serializers.ConversationChangeSerializer))
        return self.get(request, id)


class MessagesView(InboxView):
    serializer_class = MessageSerializer
    pagination_class = OldestFirst

    @extend_schema(parameters=[serializers.MessageQuery], responses=MessageSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The conversation's messages, oldest first. A client key gets no private ones."""
        messages = conversation_for(self.key, id).messages.readable_by(self.key)
        return self.page(messages.filter(id__gt=self.query(serializers.MessageQuery)["after"]))

    @extend_schema(request=serializers.ReplySerializer, responses=NEW_OR_REPEATED)
    def post(self, request: Request, id: int) -> Response:
        """Writes as an operator. A public message takes the conversation over from the AI."""
        body = self.body(serializers.ReplySerializer)
        message, is_new = operators.post_message(self.key, id, **body)
        return self.one(message, 201 if is_new else 200)


class SendDraftView(InboxView):
    serializer_class = MessageSerializer

    @extend_schema(request=serializers.SendDraftSerializer, responses={201: MessageSerializer})
    def post(self, request: Request, id: int) -> Response:
        """In draft mode, sends the AI's draft as it is or edited."""
        sent = operators.send_draft(self.key, id, **self.body(serializers.SendDraftSerializer))
        return self.one(Message.objects.readable_by(self.key).get(id=sent.pk), 201)


class TransitionView(InboxView):
    serializer_class = ConversationSerializer
    transition: Callable[[Grant, int], None] | None = None

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        assert self.transition
        self.transition(self.key, id)
        return self.one(conversation_for(self.key, id))


class HandBackFailedView(InboxView):
    serializer_class = serializers.CountSerializer

    @extend_schema(request=None)
    def post(self, request: Request) -> Response:
        """After an outage, hands back every AI_ERROR conversation that nobody has taken."""
        return self.one({"count": operators.hand_back_failed(self.key)})


routes = [
    ("messages", IntakeView.as_view()),
    ("conversations", ConversationsView.as_view()),
    ("conversations/hand-back-failed", HandBackFailedView.as_view()),
    ("conversations/<int:id>", ConversationView.as_view()),
    ("conversations/<int:id>/messages", MessagesView.as_view()),
    ("conversations/<int:id>/send-draft", SendDraftView.as_view()),
    ("conversations/<int:id>/take-over", TransitionView.as_view(transition=operators.take_over)),
    ("conversations/<int:id>/hand-back", TransitionView.as_view(transition=operators.hand_back)),
    ("conversations/<int:id>/resolve", TransitionView.as_view(transition=operators.resolve)),
]
