from typing import Any

from django.urls import path

from inbox.chat import pages, views
from inbox.chat.consumers import VisitorConsumer

urlpatterns = [
    path("<slug:slug>/", pages.page, name="chat"),
    path("<slug:slug>/embed.js", pages.embed_script, name="chat_embed"),
    path("<slug:slug>/logo", pages.logo, name="chat_logo"),
    path("<slug:slug>/messages/", views.messages),
    path("<slug:slug>/send/", views.send),
    path("<slug:slug>/sign-in/", views.sign_in),
    path("<slug:slug>/seen/", views.seen),
    path("<slug:slug>/contact/", views.leave_contact),
    path("<slug:slug>/rating/", views.rate),
    path("<slug:slug>/files/<int:attachment_id>/", views.attachment),
]
sockets: list[Any] = [path("ws/chat/<slug:slug>/", VisitorConsumer.as_asgi())]
