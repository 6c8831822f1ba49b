"""What every request to a chat goes through: its site, language, visitor and allowance."""

import contextlib
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from inbox.chat.allowances import count_request
from inbox.chat.visitors import Visitor, find_chat
from tenants.errors import Refused, error_body
from tenants.lib.form_limits import form_limits
from tenants.lib.rates import TooManyRequests
from tenants.models import Site
from tenants.scope import tenant

View = Callable[..., HttpResponseBase]

TOKEN_HEADER = "X-Visitor"


def enter_chat(request: HttpRequest, slug: str) -> Site:
    site = find_chat(slug, request.GET.get("site", ""))
    translation.activate(_browser_language(request) or site.organization.language)
    return site


def for_visitor(view: View) -> View:
    """The token comes in a header, never in a cookie or a URL: nothing to forge, nothing to log."""

    @csrf_exempt
    @never_cache
    @wraps(view)
    def wrapper(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
        try:
            with form_limits():
                site = enter_chat(request, slug)
            token = request.headers.get(TOKEN_HEADER, "")
            visitor = Visitor.holding(token, site, request.META["REMOTE_ADDR"])
            count_request(visitor)
            with tenant(site.organization_id), form_limits():
                return view(request, visitor, **kwargs)
        except Refused as refusal:
            body = error_body(refusal.code, refusal.message, refusal.field)
            return JsonResponse(body, status=refusal.status, headers=headers_of(refusal))

    return wrapper


def headers_of(refusal: Refused) -> dict[str, str]:
    return {"Retry-After": str(refusal.retry_after)} if isinstance(refusal, TooManyRequests) else {}


def preferred_language(request: HttpRequest) -> str:
    """The browser's first choice, such as "en-us", whether or not the chat speaks it."""
    choices = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    return choices[0][0] if choices else ""


def _browser_language(request: HttpRequest) -> str | None:
    for code, _weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")):
        with contextlib.suppress(LookupError):
            return translation.get_supported_language_variant(code)
    return None
