from django.urls import path

from inbox.directory import commands, pages

urlpatterns = [
    path("", pages.contacts, name="contacts"),
    path("<int:contact_id>/", pages.contact, name="contact"),
    path("<int:contact_id>/edit/", pages.edit, name="edit_contact"),
    path("<int:contact_id>/merge/<int:other_id>/", commands.merge, name="merge_contacts"),
    path("<int:contact_id>/write/", commands.write, name="write_first"),
    path(
        "<int:contact_id>/templates/<int:channel_id>/",
        commands.refresh_templates,
        name="refresh_contact_templates",
    ),
]
