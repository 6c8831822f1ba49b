from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from retrieval.admin.source_form import SourceForm
from retrieval.models import Document, Source
from retrieval.sources import actions, progress
from retrieval.sources.outcomes import Outcome, error_of
from tenants.admin_base import Introduced, TenantAdmin, member_of
from tenants.errors import Refused
from tenants.models import Grant

SKIPPED_PER_PAGE = 25


@admin.register(Source)
class SourceAdmin(Introduced, TenantAdmin):
    introduction = _(
        "A website’s pages become documents and are kept up to date. Answers link to them."
    )
    add_label = _("Add a website")
    form = SourceForm
    list_display = ["url", "state", "classification", "reach"]
    ordering = ["-id"]
    actions = None
    change_form_outer_before_template = "admin/retrieval/source_progress.html"
    change_form_outer_after_template = "admin/retrieval/source_skipped.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Source]:
        return progress.sources_for(member_of(request)).order_by("-id")

    def get_fields(self, request: HttpRequest, obj: Source | None = None) -> Any:
        fields = ["url", "classification", "site", "every_hours", "max_pages"]
        return [*fields, "is_paused"] if obj else fields

    def get_urls(self) -> list[URLPattern]:
        return [
            self._button("sync", actions.sync_source),
            self._button("restore", actions.restore_pages),
            *super().get_urls(),
        ]

    def _button(self, name: str, action: Callable[[Grant, int], Source]) -> URLPattern:
        def view(request: HttpRequest, object_id: int) -> HttpResponse:
            source = get_object_or_404(self.get_queryset(request), id=object_id)
            try:
                action(member_of(request), source.pk)
            except Refused as error:
                messages.error(request, error.message)
            return redirect("admin:retrieval_source_change", object_id)

        return self.post_route(f"<int:object_id>/{name}/", view, f"retrieval_source_{name}")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        is_theirs = obj is None or obj.site_id is not None or member_of(request).site_ids is None
        return super().has_change_permission(request) and is_theirs

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj) and (
            obj is None or actions.reaches_documents(member_of(request), obj)
        )

    def render_change_form(self, request: HttpRequest, context: Any, **options: Any) -> Any:
        context |= {"show_save_and_continue": False, "show_save_and_add_another": False}
        if source := options["obj"]:
            context |= _progress_of(source, request)
        return super().render_change_form(request, context, **options)

    @display(description=_("status"), ordering="status")
    def state(self, source: Source) -> str:
        return render_to_string("admin/retrieval/source_row.html", {"source": source})

    @display(description=_("site"), ordering="site__name")
    def reach(self, source: Source) -> str:
        return str(source.site or _("Every site"))

    def save_model(self, request: HttpRequest, obj: Source, form: Any, change: bool) -> None:
        if change:
            actions.change_source(member_of(request), obj.pk, form.source_values())
        else:
            obj.pk = actions.add_source(member_of(request), **form.source_values()).pk

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        messages.success(request, _("Website added. The import goes on if you leave this page."))
        return redirect("admin:retrieval_source_change", obj.pk)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would list every address that was met, and none of the documents.
        documents = Document.objects.filter(source_page__source__in=objs).count()
        counts = {
            self.opts.verbose_name_plural: len(objs),
            Document._meta.verbose_name_plural: documents,
        }
        return [str(source) for source in objs], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Source) -> None:
        actions.delete_source(member_of(request), obj.pk)


def _progress_of(source: Source, request: HttpRequest) -> dict[str, Any]:
    member = member_of(request)
    source = progress.sources_for(member).get(id=source.pk)  # a refused form has altered the other
    skipped = progress.skipped_pages(member, source).order_by("outcome", "url")
    page = Paginator(skipped, SKIPPED_PER_PAGE).get_page(request.GET.get("skipped"))
    return {
        "source": source,
        "expected_count": progress.expected_count(source),
        "problem": error_of(source.problem),
        "has_deleted_pages": source.pages.filter(outcome=Outcome.DELETED).exists(),
        "skipped_page": page,
        "skipped": [(each, progress.reason_for(each), progress.is_kept(each)) for each in page],
    }
