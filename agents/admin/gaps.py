"""Knowledge gaps: the ranked list, and the page where one becomes an article."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from agents.admin import gap_pages
from agents.learning import actions
from agents.learning.forms import GapArticleForm
from agents.models import Gap
from tenants.admin_base import TenantAdmin, member_of
from tenants.errors import NotFound, Refused

GAPS_PER_PAGE = 25


@admin.register(Gap)
class GapAdmin(TenantAdmin):
    allowed = frozenset({"view"})

    def get_queryset(self, request: HttpRequest) -> QuerySet[Gap]:
        return Gap.objects.visible_to(member_of(request))

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        commands = [
            self.post_route(f"<int:object_id>/{verb}/", getattr(self, verb), f"agents_gap_{verb}")
            for verb in ("publish", "link", "dismiss", "restore", "separate", "merge")
        ]
        return [
            path("", guard(self.show_list), name="agents_gap_changelist"),
            path("<int:object_id>/change/", guard(self.show_gap), name="agents_gap_change"),
            *commands,
        ]

    def show_list(self, request: HttpRequest) -> HttpResponse:
        gaps = Gap.objects.visible_to(member_of(request)).select_related("site", "organization")
        lists = {
            "open": (_("To fill"), gaps.to_fill()),
            "closed": (_("Filled"), gaps.closed()),
            "dismissed": (_("Set aside"), gaps.dismissed()),
        }
        shown = request.GET.get("show", "")
        shown = shown if shown in lists else "open"
        page = Paginator(lists[shown][1], GAPS_PER_PAGE).get_page(request.GET.get("page"))
        context = {
            "title": _("Knowledge gaps"),
            "tabs": [(name, label, found.count()) for name, (label, found) in lists.items()],
            "shown": shown,
            "page": page,
            "rows": gap_pages.rows(list(page), member_of(request)),
        }
        return self._render(request, "gaps", context)

    def show_gap(
        self, request: HttpRequest, object_id: int, typed: GapArticleForm | None = None
    ) -> HttpResponse:
        gap = get_object_or_404(self.get_queryset(request), id=object_id)
        context = gap_pages.detail(gap, member_of(request), wants_new="new" in request.GET)
        return self._render(request, "gap", context | ({"form": typed} if typed else {}))

    def publish(self, request: HttpRequest, object_id: int) -> HttpResponse:
        member = member_of(request)
        form = GapArticleForm(member, request.POST)
        if form.is_valid():
            replacing = form.cleaned_data["replacing"]
            try:
                actions.fill_gap(member, object_id, form.article, replacing=replacing)
                return redirect("admin:agents_gap_change", object_id)
            except Refused as refusal:
                form.add_error(None, refusal.message)
        return self.show_gap(request, object_id, form)

    def link(self, request: HttpRequest, object_id: int) -> HttpResponse:
        with _reporting_refusals(request):
            document_id = _posted_id(request, "document")
            if added := actions.link_article(member_of(request), object_id, document_id):
                text = ngettext(
                    "%d question was added to the article.",
                    "%d questions were added to the article.",
                    len(added),
                )
                messages.success(request, text % len(added))
        return redirect("admin:agents_gap_change", object_id)

    def merge(self, request: HttpRequest, object_id: int) -> HttpResponse:
        with _reporting_refusals(request):
            actions.merge_gaps(member_of(request), object_id, _posted_id(request, "other"))
            messages.success(request, _("The two gaps are now one."))
        return redirect("admin:agents_gap_change", object_id)

    def dismiss(self, request: HttpRequest, object_id: int) -> HttpResponse:
        _perform(request, actions.dismiss_gap, object_id)
        messages.success(request, _("The gap was set aside."))
        return redirect("admin:agents_gap_changelist")

    def restore(self, request: HttpRequest, object_id: int) -> HttpResponse:
        _perform(request, actions.restore_gap, object_id)
        return redirect("admin:agents_gap_change", object_id)

    def separate(self, request: HttpRequest, object_id: int) -> HttpResponse:
        _perform(request, actions.separate_question, object_id, _posted_id(request, "question"))
        messages.success(request, _("The question now has a gap of its own."))
        return redirect("admin:agents_gap_change", object_id)

    def _render(self, request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
        shared = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "has_sites": member_of(request).sites().count() > 1,
        }
        return TemplateResponse(request, f"admin/agents/{name}.html", shared | context)


def _perform(request: HttpRequest, action: Callable[..., None], *ids: int) -> None:
    with _reporting_refusals(request):
        action(member_of(request), *ids)


@contextmanager
def _reporting_refusals(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        if isinstance(refusal, NotFound) and not refusal.field:  # the gap itself
            raise Http404 from refusal
        messages.error(request, refusal.message)


def _posted_id(request: HttpRequest, name: str) -> int:
    posted = request.POST.get(name, "")
    return int(posted[:18]) if posted.isdecimal() else 0
