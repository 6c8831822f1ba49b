from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.generic import TemplateView

from inbox.notifications import views

# Not a static file, since a service worker's scope is the folder that it is served from.
service_worker = TemplateView.as_view(
    template_name="notifications/service_worker.js", content_type="text/javascript; charset=utf-8"
)

urlpatterns = [
    path("service-worker.js", never_cache(service_worker), name="service_worker"),
    path("notifications/", views.listing, name="notifications"),
    path("notifications/alert/", views.alert, name="notification_alert"),
    path("notifications/seen/", views.see_all, name="see_notifications"),
    path("notifications/choices/", views.choices, name="notification_choices"),
    path("notifications/subscribe/", views.subscribe, name="subscribe_to_push"),
    path("notifications/unsubscribe/", views.unsubscribe, name="unsubscribe_from_push"),
    path("notifications/of/<slug:slug>/", views.follow, name="follow_notification"),
    path("<int:conversation_id>/notifications/seen/", views.see_conversation),
    path("<int:conversation_id>/mentionable/", views.mentionable, name="mentionable"),
]
