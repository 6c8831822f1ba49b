from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from agents.admin.playground import playground
from agents.api import routes as agent_routes
from agents.copilot.views import routes as copilot_routes
from agents.provider_keys.page import provider_keys
from config.admin.dashboard.search_timings import search_timings
from config.ops.metrics.view import metrics
from config.web.error_pages import server_error
from config.web.health import healthz
from inbox.api.views import routes as inbox_routes
from inbox.channels.api import routes as channel_routes
from inbox.chat.preview import chat_preview
from inbox.chat.secret_api import routes as chat_routes
from inbox.chat.secret_page import chat_secret
from inbox.directory.api import routes as directory_routes
from inbox.imports.spreadsheet.api import routes as import_routes
from inbox.imports.spreadsheet.page import import_contacts
from inbox.notifications.api import routes as notification_routes
from inbox.privacy.api import routes as privacy_routes
from inbox.reports.api import routes as report_routes
from inbox.reports.listing import report_conversations
from inbox.reports.page import reports
from inbox.reports.ratings import ratings
from inbox.routing.api import routes as routing_routes
from inbox.webhooks.api import routes as webhook_routes
from retrieval.admin.try_search import try_search
from retrieval.api import routes as retrieval_routes
from retrieval.sources.api import routes as source_routes
from tenants.admin.organizations import organizations
from tenants.api.errors import unknown_route
from tenants.api.views import routes as tenant_routes

api_routes = [
    *inbox_routes,
    *directory_routes,
    *chat_routes,
    *privacy_routes,
    *import_routes,
    *routing_routes,
    *report_routes,
    *notification_routes,
    *webhook_routes,
    *channel_routes,
    *retrieval_routes,
    *source_routes,
    *agent_routes,
    *copilot_routes,
    *tenant_routes,
]
api = [path(route + slash, view) for route, view in api_routes for slash in ("", "/")]

handler500 = server_error

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="inbox")),
    path("healthz", healthz),
    path("metrics", metrics),
    path("", include("tenants.urls")),
    path("help/", include("retrieval.articles.help_center")),
    path("chat/", include("inbox.chat.urls")),
    path("", include("inbox.channels.gateway.urls")),
    path("channels/", include("inbox.channels.urls")),
    path("inbox/contacts/", include("inbox.directory.urls")),
    path("inbox/", include("inbox.urls")),
    path("inbox/", include("inbox.notifications.urls")),
    path("inbox/<int:conversation_id>/", include("inbox.privacy.urls")),
    path("inbox/", include("agents.urls")),
    path("inbox/", include("agents.copilot.views")),
    path("admin/playground/", admin.site.admin_view(playground), name="playground"),
    path("admin/organizations/", admin.site.admin_view(organizations), name="organizations"),
    path("admin/provider-keys/", admin.site.admin_view(provider_keys), name="provider_keys"),
    path("admin/chat-preview/", admin.site.admin_view(chat_preview), name="chat_preview"),
    path("admin/chat-secret/", admin.site.admin_view(chat_secret), name="chat_secret"),
    path("admin/import-contacts/", admin.site.admin_view(import_contacts), name="import_contacts"),
    path("admin/reports/", admin.site.admin_view(reports), name="reports"),
    path(
        "admin/reports/conversations/",
        admin.site.admin_view(report_conversations),
        name="report_conversations",
    ),
    path("admin/ratings/", admin.site.admin_view(ratings), name="ratings"),
    path("admin/search-timings/", admin.site.admin_view(search_timings), name="search_timings"),
    path("admin/try-search/", admin.site.admin_view(try_search), name="try_search"),
    path("admin/", admin.site.urls),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(), name="api_docs"),
    path("api/v1/", include(api)),
    re_path(r"^api/v1/", unknown_route),
]
