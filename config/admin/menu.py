"""The look and the menu of the admin."""

from typing import Any

from django.templatetags.static import static
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _


def _link(title: Any, icon: str, name: str, **extra: Any) -> dict[str, Any]:
    return {"title": title, "icon": icon, "link": reverse_lazy(name), **extra}


def _is_superuser(request: Any) -> bool:
    return bool(request.user.is_superuser)


def _has_all_sites(request: Any) -> bool:
    return request.member.site_ids is None


def _has_several(request: Any) -> bool:
    return _is_superuser(request) or request.user.has_several_organizations


UNFOLD = {
    "SITE_TITLE": "Balcão",
    "SITE_HEADER": "Balcão",
    "SITE_SUBHEADER": lambda request: request.member.organization.name,
    "SITE_ICON": lambda request: static("logo.svg"),
    "SITE_FAVICONS": [{"rel": "icon", "href": lambda request: static("logo.svg")}],
    "SITE_URL": "/inbox/",
    "DASHBOARD_CALLBACK": "config.admin.dashboard.page.front_page",
    "SHOW_HISTORY": False,
    "STYLES": [lambda request: static("admin.css")],
    "SCRIPTS": [lambda request: static("submit_once.js")],
    "ACCOUNT": {"navigation": [{"title": _("Your profile"), "link": reverse_lazy("profile")}]},
    "COLORS": {
        "primary": {
            "50": "#effaf7",
            "100": "#d5f2ea",
            "200": "#ace4d6",
            "300": "#78cfbc",
            "400": "#47b3a0",
            "500": "#1f9483",
            "600": "#0f766a",
            "700": "#0f5f57",
            "800": "#114c47",
            "900": "#123f3b",
            "950": "#052523",
        }
    },
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    _link(_("Inbox"), "inbox", "inbox", active=False),
                    _link(_("Dashboard"), "monitoring", "admin:index"),
                    _link(_("Reports"), "bar_chart", "reports"),
                    _link(_("Ratings"), "star", "ratings"),
                ]
            },
            {
                "title": _("AI"),
                "items": [
                    _link(_("Documents"), "description", "admin:retrieval_document_changelist"),
                    _link(_("Websites"), "language", "admin:retrieval_source_changelist"),
                    _link(_("Knowledge gaps"), "lightbulb", "admin:agents_gap_changelist"),
                    _link(_("Tools"), "build", "admin:agents_tool_changelist"),
                    _link(_("Try a search"), "manage_search", "try_search"),
                    _link(_("Search timings"), "speed", "search_timings"),
                    _link(_("Playground"), "forum", "playground"),
                    _link(_("Test cases"), "checklist", "admin:agents_case_changelist"),
                    _link(_("Runs"), "route", "admin:agents_run_changelist"),
                ],
            },
            {
                "title": _("Team"),
                "items": [
                    _link(_("Members"), "group", "admin:tenants_member_changelist"),
                    _link(_("Invitations"), "person_add", "admin:tenants_invitation_changelist"),
                    _link(
                        _("Teams"),
                        "groups",
                        "admin:tenants_team_changelist",
                        permission=_has_all_sites,
                    ),
                    _link(
                        _("Rules"),
                        "alt_route",
                        "admin:inbox_rule_changelist",
                        permission=_has_all_sites,
                    ),
                    _link(
                        _("Response targets"),
                        "timer",
                        "admin:inbox_responsetarget_changelist",
                        permission=_has_all_sites,
                    ),
                    _link(_("Labels"), "label", "admin:inbox_label_changelist"),
                    _link(_("Saved replies"), "quickreply", "admin:inbox_savedreply_changelist"),
                    _link(_("Saved views"), "bookmark", "admin:inbox_savedview_changelist"),
                ],
            },
            {
                "title": _("Connections"),
                "items": [
                    _link(
                        _("WhatsApp and e-mail"), "chat", "admin:inbox_channelaccount_changelist"
                    ),
                    _link(_("Chat sign-in"), "badge", "chat_secret"),
                    _link(_("Webhooks"), "webhook", "admin:inbox_webhook_changelist"),
                    _link(_("Deliveries"), "outbox", "admin:inbox_dispatch_changelist"),
                    _link(_("MCP servers"), "hub", "admin:agents_toolserver_changelist"),
                    _link(_("Provider keys"), "smart_toy", "provider_keys"),
                    _link(_("API keys"), "key", "admin:tenants_apikey_changelist"),
                    _link(_("API reference"), "code", "api_docs"),
                ],
            },
            {
                "title": _("Privacy"),
                "items": [
                    _link(_("Export or erase"), "shield_person", "admin:inbox_contact_changelist"),
                    _link(
                        _("Archive and holds"), "inventory_2", "admin:inbox_conversation_changelist"
                    ),
                    _link(_("Audit trail"), "history", "admin:audit_event_changelist"),
                ],
            },
            {
                "title": _("Organization"),
                "items": [
                    _link(_("Settings"), "settings", "admin:tenants_organization_changelist"),
                    _link(_("Sites"), "storefront", "admin:tenants_site_changelist"),
                    _link(
                        _("Import contacts"), "upload", "import_contacts", permission=_has_all_sites
                    ),
                    _link(
                        _("Organizations"), "swap_horiz", "organizations", permission=_has_several
                    ),
                    _link(
                        _("Scheduled tasks"),
                        "schedule",
                        "admin:django_celery_beat_periodictask_changelist",
                        permission=_is_superuser,
                    ),
                ],
            },
        ]
    },
}
