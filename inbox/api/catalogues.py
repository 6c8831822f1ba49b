"""What an operator picks from. Admins edit these lists in the admin."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.access import colleagues_of, labels_of
from inbox.api.responses import LabelSerializer, MemberSerializer, SavedReplySerializer
from inbox.models import SavedReply
from tenants.api.base import ApiView
from tenants.models import Role


class MembersView(ApiView):
    serializer_class = MemberSerializer
    read_role = Role.OPERATOR

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The people who share a site with this key, to assign conversations to."""
        return self.page(colleagues_of(self.key))


class LabelsView(ApiView):
    serializer_class = LabelSerializer
    read_role = Role.OPERATOR

    @extend_schema(responses=LabelSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(labels_of(self.key))


class SavedRepliesView(ApiView):
    serializer_class = SavedReplySerializer
    read_role = Role.OPERATOR

    @extend_schema(responses=SavedReplySerializer(many=True))
    def get(self, request: Request) -> Response:
        """With {name} and {first_name} still to be filled in."""
        return self.page(SavedReply.objects.filter(organization_id=self.key.organization_id))


routes = [
    ("members", MembersView.as_view()),
    ("labels", LabelsView.as_view()),
    ("saved-replies", SavedRepliesView.as_view()),
]
