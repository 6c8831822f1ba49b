from django.urls import include, path

from config.urls import urlpatterns as others

urlpatterns = [path("inbox/", include("inbox.channels.inbox_urls")), *others]
