from django.urls import include, path

from inbox.actions import operators
from inbox.views import commands, pages

conversation_routes = [
    path("", pages.conversation, name="conversation"),
    path("updates/", pages.thread_updates, name="thread_updates"),
    path("older/", pages.older_messages, name="older_messages"),
    path("send/", commands.send_message, name="send_message"),
    path("send-draft/", commands.send_draft, name="send_draft"),
    path("take-over/", commands.change, {"action": operators.take_over}, name="take_over"),
    path("hand-back/", commands.change, {"action": operators.hand_back}, name="hand_back"),
    path("resolve/", commands.change, {"action": operators.resolve}, name="resolve"),
    path("reopen/", commands.change, {"action": operators.reopen}, name="reopen"),
]

urlpatterns = [
    path("", pages.inbox, name="inbox"),
    path("updates/", pages.list_updates, name="list_updates"),
    path("hand-back-failed/", commands.hand_back_failed, name="hand_back_failed"),
    path("<int:conversation_id>/", include(conversation_routes)),
]
