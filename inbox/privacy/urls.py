"""The inbox's Remove buttons."""

from django.urls import path

from inbox.privacy import removal
from inbox.views.commands import command
from tenants.middleware import MemberRequest


@command
def remove_message(request: MemberRequest, conversation_id: int, message_id: int) -> None:
    removal.remove_message(request.member, conversation_id, message_id)


@command
def remove_file(request: MemberRequest, conversation_id: int, attachment_id: int) -> None:
    removal.remove_file(request.member, attachment_id)


urlpatterns = [
    path("messages/<int:message_id>/remove/", remove_message, name="remove_message"),
    path("files/<int:attachment_id>/remove/", remove_file, name="remove_file"),
]
