from django.urls import include, path, re_path

from inbox.actions import blocking, operators
from inbox.views import commands, pages, saved_replies, saved_views, triage

conversation_routes = [
    path("", pages.conversation, name="conversation"),
    path("updates/", pages.thread_updates, name="thread_updates"),
    path("older/", pages.older_messages, name="older_messages"),
    path("saved-replies/", saved_replies.offer, name="saved_replies"),
    path("transcript/", pages.transcript, name="transcript"),
    path("read/", commands.read, name="mark_read"),
    path("unread/", commands.unread, name="mark_unread"),
    path("send/", commands.send_message, name="send_message"),
    path("send-draft/", commands.send_draft, name="send_draft"),
    path("take-over/", commands.change, {"action": operators.take_over}, name="take_over"),
    path("hand-back/", commands.change, {"action": operators.hand_back}, name="hand_back"),
    path("resolve/", commands.resolve, name="resolve"),
    path("reopen/", commands.change, {"action": operators.reopen}, name="reopen"),
    path("assign/", triage.assign, name="assign"),
    path("transfer/", triage.transfer, name="transfer"),
    path("snooze/", triage.snooze, name="snooze"),
    path("priority/", triage.prioritize, name="prioritize"),
    path("label/", triage.label, name="label"),
    path("block/", triage.change_contact, {"action": blocking.block}, name="block"),
    path("unblock/", triage.change_contact, {"action": blocking.unblock}, name="unblock"),
]

urlpatterns = [
    path("", pages.inbox, name="inbox"),
    path("updates/", pages.list_updates, name="list_updates"),
    path("hand-back-failed/", commands.hand_back_failed, name="hand_back_failed"),
    path("availability/", triage.set_availability, name="set_availability"),
    re_path(r"^bulk/(?P<verb>assign|label|resolve)/$", triage.in_bulk, name="in_bulk"),
    path("emoji/", pages.emoji, name="emoji"),
    path("views/", saved_views.keep, name="keep_view"),
    path("views/<int:view_id>/rename/", saved_views.rename, name="rename_view"),
    path("views/<int:view_id>/delete/", saved_views.delete, name="delete_view"),
    path("saved-replies/", saved_replies.own, name="own_replies"),
    path("saved-replies/<int:reply_id>/", saved_replies.own, name="own_reply"),
    path("saved-replies/<int:reply_id>/delete/", saved_replies.delete, name="delete_own_reply"),
    path("saved-replies/<int:reply_id>/file/", saved_replies.file, name="saved_reply_file"),
    path("attachments/<int:attachment_id>/", pages.attachment, name="attachment"),
    path("", include("inbox.channels.inbox_urls")),
    path("<int:conversation_id>/", include(conversation_routes)),
]
