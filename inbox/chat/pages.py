"""The chat's page, and the script that puts it on another website. Neither knows the visitor."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.constants import NONCE, NONE, SELF
from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from inbox import attachments
from inbox.chat.allowances import ADDRESS_REQUESTS
from inbox.chat.requests import View, enter_chat, headers_of
from inbox.chat.visitors import address_key
from inbox.models.conversation import MAX_COMMENT_LENGTH
from tenants.branding.logo import logo_version, serve_logo
from tenants.branding.palette import palette_of
from tenants.errors import Refused
from tenants.models import AgentMode, Site
from tenants.scope import tenant


def _for_anyone(view: Callable[[HttpRequest, Site], HttpResponseBase]) -> View:
    @require_safe
    @cache_control(no_cache=True)
    @wraps(view)
    def wrapper(request: HttpRequest, slug: str) -> HttpResponseBase:
        try:
            site = enter_chat(request, slug)
            ADDRESS_REQUESTS.spend(address_key(site, request.META["REMOTE_ADDR"]))
        except Refused as refusal:
            context = {"reason": refusal.message}
            response = render(request, "chat/unavailable.html", context, status=refusal.status)
            for name, value in headers_of(refusal).items():
                response[name] = value
            return response
        return view(request, site)

    return wrapper


@_for_anyone
def page(request: HttpRequest, site: Site) -> HttpResponseBase:
    origins = [*_origins(site), *([SELF] if site.organization.help_center_enabled else [])]
    # X-Frame-Options cannot name origins, so it stays only while there are none.
    view: Any = xframe_options_exempt(_render_page) if origins else _render_page
    policy = {"frame-ancestors": origins or [NONE], "style-src": [SELF, NONCE]}
    framed: View = csp_replace(policy)(view)
    return framed(request, site)


def _render_page(request: HttpRequest, site: Site) -> HttpResponse:
    address = reverse("chat_logo", args=[site.organization.slug])
    with tenant(site.organization_id):
        version = logo_version()
    logo_url = version and f"{address}?site={site.slug}&v={version}"
    return render(request, "chat/page.html", page_context(site) | {"logo_url": logo_url})


def page_context(site: Site) -> dict[str, Any]:
    return {
        "site": site,
        "palette": palette_of(site.organization.chat_color),
        "ai_answers": site.organization.agent_mode == AgentMode.AUTO,
        "max_files": attachments.MAX_FILES,
        "max_megabytes": attachments.MAX_ATTACHED_MEGABYTES,
        "max_comment_length": MAX_COMMENT_LENGTH,
    }


@_for_anyone
def logo(request: HttpRequest, site: Site) -> HttpResponse:
    with tenant(site.organization_id):
        return serve_logo()


@_for_anyone
def embed_script(request: HttpRequest, site: Site) -> HttpResponse:
    organization = site.organization
    config = {
        "page": f"{reverse('chat', args=[organization.slug])}?site={site.slug}&embedded=1",
        "styles": static("chat/launcher.css"),
        "origins": _origins(site),
        "hasHelpCenter": organization.help_center_enabled,
        "position": organization.chat_position,
        "shades": palette_of(organization.chat_color).get("light", {}),
        "key": f"balcao.launcher.{organization.slug}.{site.slug}",
        "title": _("Chat with %(name)s") % {"name": site.name},
        "open": _("Open the chat"),
        "close": _("Close the chat"),
        "loading": _("Loading…"),
        "failed": _("The chat could not be loaded. Check your connection."),
        "retry": _("Try again"),
        "unread": _("Open the chat. New messages:"),
    }
    context = {"config": json.dumps(config)}
    return render(request, "chat/embed.js", context, "text/javascript; charset=utf-8")


def _origins(site: Site) -> list[str]:
    return [origin.lower().rstrip("/") for origin in site.organization.chat_origins]
