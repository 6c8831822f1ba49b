"""What an operator picks from. Admins edit these lists in the admin."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.access import colleagues_of, labels_of
from inbox.api.requests import MemberChangeSerializer
from inbox.api.responses import LabelSerializer, WorkloadSerializer
from tenants.access import require_cover
from tenants.accounts.workload import change_workload
from tenants.api.base import ApiView
from tenants.errors import NotFound
from tenants.models import Member, Role


class MembersView(ApiView):
    serializer_class = WorkloadSerializer
    read_role = Role.OPERATOR

    @extend_schema(operation_id="members_list", responses=WorkloadSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The people who share a site with this key, to assign conversations to."""
        return self.page(colleagues_of(self.key))


class MemberView(ApiView):
    serializer_class = WorkloadSerializer
    read_role = Role.OPERATOR

    def get(self, request: Request, id: int) -> Response:
        return self.one(self._member(id))

    @extend_schema(request=MemberChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Changes what routing gives them. What they already have stays theirs."""
        member = self._member(id)
        require_cover(self.key, member)
        change_workload(member, self.body(MemberChangeSerializer), actor=self.key.actor)
        return self.one(member)

    def _member(self, member_id: int) -> Member:
        if member := colleagues_of(self.key).filter(id=member_id).first():
            return member
        raise NotFound


class LabelsView(ApiView):
    serializer_class = LabelSerializer
    read_role = Role.OPERATOR

    @extend_schema(responses=LabelSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(labels_of(self.key))


routes = [
    ("members", MembersView.as_view()),
    ("members/<int:id>", MemberView.as_view()),
    ("labels", LabelsView.as_view()),
]
