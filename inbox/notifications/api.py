"""A key is no member, and is told nothing. An admin's can read and set what a member is told."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inbox.access import colleagues_of
from inbox.models import Notification, Way
from inbox.notifications.choices import change_choices, choices_of
from tenants.access import require_cover
from tenants.api.base import ApiView
from tenants.errors import NotFound
from tenants.models import Member


def _ways() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.ChoiceField(Way.values), max_length=len(Way), required=False
    )


class NotificationChoicesSerializer(serializers.Serializer[Any]):
    assigned = _ways()
    mentioned = _ways()
    replied = _ways()
    target_missed = _ways()
    handed_off = _ways()


class NotificationSerializer(serializers.ModelSerializer[Notification]):
    conversation_id = serializers.IntegerField()
    by_id = serializers.IntegerField(allow_null=True, help_text="The member who did it, if any.")

    class Meta:
        model = Notification
        fields = ["id", "occasion", "conversation_id", "by_id", "target", "created_at", "seen_at"]


class OfMemberView(ApiView):
    def member(self, member_id: int) -> Member:
        member = colleagues_of(self.key).filter(id=member_id).first()
        if member is None:
            raise NotFound
        require_cover(self.key, member)  # so the key sees every conversation that they do
        return member


class NotificationsView(OfMemberView):
    serializer_class = NotificationSerializer

    @extend_schema(responses=NotificationSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """What the member's bell lists. Only they can mark one as seen."""
        return self.page(Notification.objects.visible_to(self.member(id)).filter(is_listed=True))


class NotificationChoicesView(OfMemberView):
    serializer_class = NotificationChoicesSerializer

    def get(self, request: Request, id: int) -> Response:
        """The ways in which the member is told of each occasion."""
        return self.one(choices_of(self.member(id)))

    def patch(self, request: Request, id: int) -> Response:
        """Each list that is given replaces the present one."""
        member = self.member(id)
        change_choices(member, self.body(NotificationChoicesSerializer), actor=self.key.actor)
        return self.one(choices_of(member))


routes = [
    ("members/<int:id>/notifications", NotificationsView.as_view()),
    ("members/<int:id>/notification-choices", NotificationChoicesView.as_view()),
]
