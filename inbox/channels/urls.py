from django.urls import path

from inbox.channels.views import webhook

urlpatterns = [
    path("<slug:kind>/<slug:path_key>", webhook, name="channel_webhook"),
    path("<slug:kind>/<slug:path_key>/", webhook),
]
