"""Two of these views add a method to another package's route, and take its place in the URLs."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.api import views as conversations
from inbox.api.contacts import ContactSerializer
from inbox.api.responses import ConversationSerializer
from inbox.channels.operators import templates_of
from inbox.channels.serializers import TemplateQuery
from inbox.contacts.duplicates import duplicates_of
from inbox.contacts.reach import contact_for
from inbox.directory import serializers
from inbox.directory.editing import edit_contact
from inbox.directory.merging import merge_contacts
from inbox.directory.recipients import recipients_of
from inbox.directory.writing import Opening, write_first
from inbox.privacy import api as privacy
from tenants.api.base import ApiView
from tenants.models import Role


class ContactView(privacy.ContactView):
    def check_permissions(self, request: Request) -> None:
        if request.method == "PATCH":  # erasing stays an admin's
            self.write_role = Role.OPERATOR
        super().check_permissions(request)

    @extend_schema(request=serializers.ContactChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """For operators. A phone or an e-mail that it changes counts as vouched for."""
        return self.one(edit_contact(self.key, id, self.body(serializers.ContactChangeSerializer)))


class DirectoryView(ApiView):
    serializer_class = ContactSerializer
    pagination_class = None
    read_role = write_role = Role.OPERATOR


class MergeView(DirectoryView):
    @extend_schema(request=serializers.ContactMergeSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Makes one person of two contacts. It cannot be undone, and a repeat changes nothing."""
        contact_for(self.key, id)
        other_id = self.body(serializers.ContactMergeSerializer)["other_id"]
        return self.one(merge_contacts(self.key, id, other_id))


class DuplicatesView(DirectoryView):
    @extend_schema(responses=serializers.DuplicateListSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Contacts with the same phone or e-mail, the surest first."""
        page = {"results": duplicates_of(self.key, contact_for(self.key, id)), "next": None}
        return Response(serializers.DuplicateListSerializer(page).data)


class RecipientsView(DirectoryView):
    @extend_schema(parameters=[TemplateQuery], responses=serializers.RecipientListSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The channels on which the team can write to this contact first."""
        recipients = recipients_of(self.key, contact_for(self.key, id))
        afresh = self.query(TemplateQuery)["refresh"]
        for recipient in recipients:
            if afresh and recipient.takes_templates:
                templates_of(recipient.account, afresh=True)
        page = {"results": recipients, "next": None}
        return Response(serializers.RecipientListSerializer(page).data)


class ConversationsView(conversations.ConversationsView):
    @extend_schema(
        request=serializers.OpeningSerializer,
        responses={201: ConversationSerializer, 200: ConversationSerializer},
    )
    def post(self, request: Request) -> Response:
        """Writes first, by e-mail, gateway or WhatsApp template. The answer comes to the team."""
        body = self.body(serializers.OpeningSerializer)
        ids = body.pop("contact_id"), body.pop("channel_id")
        conversation, is_new = write_first(self.key, *ids, Opening(**body))
        return self.one(conversation, 201 if is_new else 200)


routes = [
    ("contacts/<int:id>", ContactView.as_view()),
    ("contacts/<int:id>/merge", MergeView.as_view()),
    ("contacts/<int:id>/duplicates", DuplicatesView.as_view()),
    ("contacts/<int:id>/channels", RecipientsView.as_view()),
    ("conversations", ConversationsView.as_view()),
]
