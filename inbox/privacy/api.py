from typing import Any

from django.db.models import Q
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.api.responses import ContactSerializer
from inbox.api.views import AttachmentView
from inbox.contacts.lookup import with_phone
from inbox.privacy import actions, removal
from inbox.privacy.export import as_download
from inbox.privacy.people import people_of, person_for, with_email
from tenants.api.base import ApiView
from tenants.models import Role


class ContactQuery(serializers.Serializer[Any]):
    phone = serializers.CharField(max_length=50, required=False, help_text="In any spelling.")
    email = serializers.CharField(max_length=254, required=False)


class RemainsSerializer(serializers.Serializer[Any]):
    on_other_sites = serializers.BooleanField(
        help_text="The contact stays, with conversations on sites beyond this key."
    )
    article_ids = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Documents written from their conversations, which may quote them.",
    )


class ContactsView(ApiView):
    serializer_class = ContactSerializer

    @extend_schema(
        operation_id="contacts_list",
        parameters=[ContactQuery],
        responses=ContactSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Contacts with that phone or that e-mail, those with only archived conversations too."""
        query, wanted = self.query(ContactQuery), Q()
        # By the address, since a blank parameter is dropped above and must not list everybody.
        if "phone" in request.query_params:
            wanted |= with_phone(self.key, query.get("phone", ""))
        if "email" in request.query_params:
            wanted |= with_email(query.get("email", ""))
        return self.page(people_of(self.key).filter(wanted).prefetch_related("identities"))


class ContactView(ApiView):
    serializer_class = ContactSerializer

    def get(self, request: Request, id: int) -> Response:
        return self.one(person_for(self.key, id))

    @extend_schema(responses={204: None, 200: RemainsSerializer})
    def delete(self, request: Request, id: int) -> Response:
        """Erases the person for good, before it answers. A legal hold refuses it with a 409.

        The answer is 204 if nothing is left, and otherwise 200 with what is. A key of some sites
        erases only their conversations, and the contact stays while another site has one.
        """
        remains = actions.erase_person(self.key, id)
        return Response(RemainsSerializer(remains).data) if remains else Response(status=204)


class ExportView(ApiView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, id: int) -> FileResponse:
        """Everything kept about the person, with attachments in base64."""
        return as_download(actions.export_person(self.key, id), id)


class LegalHoldView(ApiView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Exempts the conversation from the sweep and from erasure."""
        actions.set_legal_hold(self.key, id, True)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        actions.set_legal_hold(self.key, id, False)
        return Response(status=204)


class RestoreView(ApiView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Brings an archived conversation back, for a whole new retention period."""
        actions.restore(self.key, id)
        return Response(status=204)


class MessageView(ApiView):
    write_role = Role.OPERATOR

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int, message_id: int) -> Response:
        """Removes its text and files for good. It stays in its place, with `removed`."""
        removal.remove_message(self.key, id, message_id)
        return Response(status=204)


class RemovableAttachmentView(AttachmentView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Removes the file for good, and its message if that has nothing else."""
        removal.remove_file(self.key, id)
        return Response(status=204)


routes = [
    ("attachments/<int:id>", RemovableAttachmentView.as_view()),
    ("conversations/<int:id>/messages/<int:message_id>", MessageView.as_view()),
    ("contacts", ContactsView.as_view()),
    ("contacts/<int:id>/export", ExportView.as_view()),
    ("conversations/<int:id>/legal-hold", LegalHoldView.as_view()),
    ("conversations/<int:id>/restore", RestoreView.as_view()),
]
