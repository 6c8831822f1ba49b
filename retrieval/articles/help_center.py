"""The help centre: public pages with the documents that an admin has chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from csp.constants import NONCE, SELF
from csp.decorators import csp_update
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path, reverse
from django.utils import translation
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from retrieval.articles.finding import LONGEST_QUERY, find_articles, readable_by
from retrieval.articles.rendering import html_of
from retrieval.models import Document
from retrieval.search import Audience
from tenants.access import find_site
from tenants.branding.logo import logo_version, serve_logo
from tenants.branding.palette import palette_of
from tenants.lib.mail import link_to
from tenants.lib.rates import PrepaidRate, Rate, TooManyRequests, network_of
from tenants.lib.text import storable
from tenants.models import Classification, Site
from tenants.models.organization import DEFAULT_SITE
from tenants.scope import tenant

ARTICLES_A_PAGE = 100
# For each address.
REQUESTS = PrepaidRate("help.address.requests", "3000/minute")
SEARCHES = Rate("help.address.searches", "300/minute")


@dataclass(frozen=True)
class Anyone(Audience):
    """Search's form of `Document.is_on_the_web`."""

    @classmethod
    def on(cls, site: Site) -> "Anyone":
        return cls(site.organization, (Classification.PUBLIC.value,), (site.pk,))

    def condition(self) -> str:
        return f"{super().condition()} AND document.in_help_center"


def _public(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """No copy of a page is kept, so an article that is withdrawn is gone at once."""

    @require_safe
    @cache_control(no_cache=True)
    @wraps(view)
    def wrapper(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponse:
        site = find_site(slug, storable(request.GET.get("site", "")) or DEFAULT_SITE)
        if site is None or not site.organization.help_center_enabled:
            raise Http404
        translation.activate(site.organization.language)
        address = f"{site.organization_id}:{network_of(request.META['REMOTE_ADDR'])}"
        try:
            for rate in (REQUESTS, SEARCHES) if "q" in request.GET else (REQUESTS,):
                rate.spend(address)
        except TooManyRequests as refusal:
            headers = {"Retry-After": str(refusal.retry_after)}
            return HttpResponse(refusal.message, "text/plain; charset=utf-8", 429, headers=headers)
        with tenant(site.organization_id):
            return view(request, site, **kwargs)

    with_policy: Any = csp_update({"style-src": [SELF, NONCE], "img-src": ["https:"]})
    return with_policy(wrapper)


@_public
def index(request: HttpRequest, site: Site) -> HttpResponse:
    if words := storable(request.GET.get("q", "")).strip()[:LONGEST_QUERY]:
        return _page(
            request, site, "search", words=words, found=find_articles(Anyone.on(site), words)
        )
    pages = Paginator(readable_by(Anyone.on(site)), ARTICLES_A_PAGE)
    return _page(request, site, "index", page=pages.get_page(request.GET.get("page")))


@_public
def article(request: HttpRequest, site: Site, document_id: str, words: str = "") -> HttpResponse:
    document = Document.objects.select_related("organization").filter(id=document_id).first()
    if document is None or not document.is_on_the_web:
        return _page(request, site, "missing", status=404)
    if request.path != document.help_path:  # it has had another title
        return redirect(document.help_path + _query_for(site))
    return _page(
        request, document.site or site, "article", document=document, html=html_of(document)
    )


@_public
def sitemap(request: HttpRequest, site: Site) -> HttpResponse:
    context = {"home": link_to(_home_of(site)), "documents": readable_by(Anyone.on(site))}
    return render(request, "help/sitemap.xml", context, "application/xml")


@_public
def logo(request: HttpRequest, site: Site) -> HttpResponse:
    return serve_logo()


def _page(
    request: HttpRequest, site: Site, name: str, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {
        "site": site,
        "site_query": _query_for(site),
        "home": _home_of(site),
        "palette": palette_of(site.organization.chat_color),
        "logo_version": logo_version(),
    }
    return render(request, f"help/{name}.html", context, status=status)


def _home_of(site: Site) -> str:
    return reverse("help_center", args=[site.organization.slug]) + _query_for(site)


def _query_for(site: Site) -> str:
    return "" if site.slug == DEFAULT_SITE else f"?site={site.slug}"


urlpatterns = [
    path("<slug:slug>/", index, name="help_center"),
    path("<slug:slug>/sitemap.xml", sitemap, name="help_sitemap"),
    path("<slug:slug>/logo", logo, name="help_logo"),
    re_path(
        r"^(?P<slug>[-\w]+)/(?P<document_id>[0-9]{1,18})-(?P<words>[-\w]*)/$",
        article,
        name="help_article",
    ),
]
