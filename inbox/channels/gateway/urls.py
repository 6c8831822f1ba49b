from django.urls import path

from inbox.channels.gateway import definitions, files, views

ACCOUNT = "api/v1/accounts/<int:account_id>"
PUBLIC = "public/api/v1/inboxes/<slug:identifier>/contacts"

routes = {
    f"{ACCOUNT}/inboxes": views.Inboxes,
    f"{ACCOUNT}/contacts": views.Contacts,
    f"{ACCOUNT}/contacts/filter": views.ContactFilter,
    f"{ACCOUNT}/contacts/search": views.ContactSearch,
    f"{ACCOUNT}/contacts/<int:id>": views.OneContact,
    f"{ACCOUNT}/contacts/<int:id>/conversations": views.ContactConversations,
    f"{ACCOUNT}/actions/contact_merge": views.ContactMerge,
    f"{ACCOUNT}/conversations": views.Conversations,
    f"{ACCOUNT}/conversations/<int:id>": views.OneConversation,
    f"{ACCOUNT}/conversations/<int:id>/toggle_status": views.ToggleStatus,
    f"{ACCOUNT}/conversations/<int:id>/messages": views.Messages,
    f"{ACCOUNT}/conversations/<int:id>/messages/<int:message_id>": views.OneMessage,
    f"{ACCOUNT}/custom_attribute_definitions": definitions.Definitions,
    f"{ACCOUNT}/custom_attribute_definitions/<int:id>": definitions.OneDefinition,
    PUBLIC: views.PublicContacts,
    f"{PUBLIC}/<uuid:source_id>/conversations": views.PublicConversations,
    f"{PUBLIC}/<uuid:source_id>/conversations/<int:id>/update_last_seen": views.LastSeen,
}

urlpatterns = [
    *(path(route + slash, view.as_view()) for route, view in routes.items() for slash in ("", "/")),
    path("channels/gateway/files/<str:token>/<str:name>", files.download),
]
