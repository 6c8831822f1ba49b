from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import linebreaksbr, truncatechars
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold.decorators import display

from retrieval import actions
from retrieval.access import may_change
from retrieval.admin.citations import times_cited, with_times_cited
from retrieval.admin.document_form import DocumentForm
from retrieval.admin.editor import editor_routes
from retrieval.models import Chunk, Document, Source, Status
from tenants.admin_base import Introduced, TenantAdmin, member_of
from tenants.errors import Refused
from tenants.lib.text import storable
from tenants.models import Classification

PREVIEW_LENGTH = 20_000
PASSAGES_PER_PAGE = 25
EVERY_SITE = "*"
FORM_FIELDS = {"site": "site_id", "is_withheld": "is_published"}
STATUS_COLOURS: dict[str, str] = {
    Status.READY: "success",
    Status.PROCESSING: "info",
    Status.FAILED: "danger",
}


class SiteFilter(admin.SimpleListFilter):
    title = _("site")
    parameter_name = "site"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        sites = member_of(request).sites().order_by("name")
        return [(EVERY_SITE, _("Every site")), *((site.slug, site.name) for site in sites)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> QuerySet[Document]:
        if self.value() == EVERY_SITE:
            return queryset.filter(site=None)
        return queryset.filter(site__slug=storable(slug)) if (slug := self.value()) else queryset


class WebsiteFilter(admin.SimpleListFilter):
    title = _("website")
    parameter_name = "website"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        sources = Source.objects.visible_to(member_of(request)).order_by("url")
        return [(str(source.pk), source.url) for source in sources]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> QuerySet[Document]:
        if not (chosen := self.value()):
            return queryset
        is_offered = chosen in dict(self.lookup_choices)
        return queryset.filter(source_page__source=int(chosen)) if is_offered else queryset.none()


@admin.register(Document)
class DocumentAdmin(Introduced, TenantAdmin):
    introduction = _("The AI answers from these, as far as its settings let it quote them.")
    add_label = _("Add documents")
    form = DocumentForm
    list_display = [
        "title",
        "state",
        "remarks",
        "classification",
        "reach",
        "passage_count",
        "cited",
    ]
    list_filter = [
        "status",
        "is_published",
        "in_help_center",
        "classification",
        SiteFilter,
        WebsiteFilter,
    ]
    list_select_related = ["site", "organization"]
    actions = ["show_in_help_center", "take_out_of_help_center"]
    search_fields = ["title", "external_id", "source_url"]
    ordering = ["-id"]
    readonly_fields = ["web_page", "state", "remarks", "passage_count", "cited", "extracted_text"]
    list_before_template = "admin/retrieval/documents_introduction.html"
    change_form_before_template = "admin/retrieval/document_buttons.html"
    change_form_outer_after_template = "admin/retrieval/passages.html"

    class Media:
        js = ["retrieval/live_status.js"]

    def get_urls(self) -> list[URLPattern]:
        return [*editor_routes(), *super().get_urls()]

    @admin.action(description=_("Show in the help centre"))
    def show_in_help_center(self, request: HttpRequest, documents: QuerySet[Document]) -> None:
        _choose_for_help_center(request, documents, True)

    @admin.action(description=_("Take out of the help centre"))
    def take_out_of_help_center(self, request: HttpRequest, documents: QuerySet[Document]) -> None:
        _choose_for_help_center(request, documents, False)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        member = member_of(request)
        documents = Document.objects.visible_to(member)
        return with_times_cited(documents.annotate(is_amended=Q(live__edited_text__gt="")), member)

    def get_fieldsets(self, request: HttpRequest, obj: Document | None = None) -> Any:
        if obj is None:
            return [(None, {"fields": ["uploads", "classification", "site"]})]
        editable = (
            ["is_withheld", "replacement"] if self.has_change_permission(request, obj) else []
        )
        link = ["web_page"] if obj.url else []
        return [
            (
                None,
                {
                    "fields": [
                        "title",
                        "classification",
                        "site",
                        "in_help_center",
                        "questions",
                        *editable,
                    ]
                },
            ),
            (None, {"fields": [*link, "state", "remarks", "passage_count", "cited"]}),
            (_("Whole text"), {"fields": ["extracted_text"], "classes": ["collapse"]}),
        ]

    def render_change_form(self, request: HttpRequest, context: Any, **options: Any) -> Any:
        if document := options["obj"]:
            chunks = Chunk.objects.filter(revision_id=document.live_id).order_by("position")
            page = Paginator(chunks, PASSAGES_PER_PAGE).get_page(request.GET.get("passages"))
            counts = times_cited(document, list(page), member_of(request))
            context |= {"passage_page": page, "passages": list(zip(page, counts, strict=True))}
        return super().render_change_form(request, context, **options)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request) and _is_theirs(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and _is_theirs(request, obj)

    @display(description=_("status"), ordering="status")
    def state(self, document: Document) -> str:
        return format_html(
            '<span class="pill {}" data-status="{}" data-document="{}">{}</span>',
            STATUS_COLOURS[document.status],
            document.status,
            document.pk,
            document.get_status_display(),
        )

    @display(description=_("site"), ordering="site__name")
    def reach(self, document: Document) -> str:
        return str(document.site or _("Every site"))

    @display(description=_("web page"))
    def web_page(self, document: Document) -> str:
        return format_html('<a class="text-link" href="{0}" rel="noreferrer">{0}</a>', document.url)

    @display(description=_("times cited"), ordering="times_cited")
    def cited(self, document: Any) -> int:
        return int(document.times_cited)

    @display(description=_("remarks"))
    def remarks(self, document: Document) -> str:
        remarks = [document.error, *document.warning_messages]
        if document.error and document.live_id:
            remarks.append(str(_("The earlier version is still in use.")))
        newest = document.newest_revision() if document.status == Status.PROCESSING else None
        if newest and newest.audience:
            remarks.append(str(_("It reaches its new readers once the new file is ready.")))
        if not document.is_published:
            remarks.append(str(_("Unpublished: no search reads it.")))
        if document.in_help_center:
            remarks.append(_place_in_help_center(document))
        if document.is_amended and not document.source_url:  # type: ignore[attr-defined]
            remarks.append(str(_("Its text was corrected here. A different file replaces that.")))
        if document.was_redacted:
            remarks.append(str(_("Redacted: part of it looks like instructions to the AI.")))
        return " ".join(filter(None, remarks))

    @display(description=_("extracted text"))
    def extracted_text(self, document: Document) -> str:
        return linebreaksbr(truncatechars(document.text, PREVIEW_LENGTH))

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        """One form makes several documents, so it does not go through Django's single save."""
        if request.method == "POST" and self.has_add_permission(request):
            form = self.get_form(request)(request.POST, request.FILES)
            if form.is_valid():
                return self._upload_all(request, form.cleaned_data)
        return super().add_view(request, form_url, extra_context)

    def _upload_all(self, request: HttpRequest, data: dict[str, Any]) -> HttpResponse:
        accepted = 0
        for file in data["uploads"]:
            try:
                actions.put_document_as(member_of(request), actions.Upload(file), **_audience(data))
                accepted += 1
            except Refused as error:
                messages.error(request, f"{file.name}: {error.message}")
        if accepted:
            text = ngettext("%d file is being read.", "%d files are being read.", accepted)
            messages.success(request, text % accepted)
        return redirect("admin:retrieval_document_changelist")

    def save_model(self, request: HttpRequest, obj: Document, form: Any, change: bool) -> None:
        data = form.cleaned_data
        values = {
            "title": data["title"],
            "is_published": not data["is_withheld"],
            "questions": data["questions"],
            "in_help_center": data["in_help_center"],
            **_audience(data),
        }
        if not data["replacement"]:  # or an untouched field would cancel a change that is waiting
            touched = {FORM_FIELDS.get(name, name) for name in form.changed_data}
            values = {name: value for name, value in values.items() if name in touched}
        actions.change_document(member_of(request), obj.pk, values, data["replacement"])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would load and list every passage.
        protected = [str(document) for document in objs if not _is_theirs(request, document)]
        counts = {Document._meta.verbose_name_plural: len(objs)}
        return [str(document) for document in objs], counts, set(), protected

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        actions.delete_document(member_of(request), obj.pk)


def _choose_for_help_center(
    request: HttpRequest, documents: QuerySet[Document], is_chosen: bool
) -> None:
    count = 0
    for id, title in documents.values_list("id", "title"):
        try:
            actions.change_document(member_of(request), id, {"in_help_center": is_chosen})
            count += 1
        except Refused as error:
            messages.error(request, f"{title}: {error.message}")
    text = ngettext("%d document was changed.", "%d documents were changed.", count)
    messages.success(request, text % count)


def _place_in_help_center(document: Document) -> str:
    if document.classification != Classification.PUBLIC:
        return str(_("Kept out of the help centre, since it is not public."))
    if not document.organization.help_center_enabled:
        return str(_("Chosen for the help centre, which is turned off in the settings."))
    return str(_("In the help centre.")) if document.is_on_the_web else ""


def _audience(data: dict[str, Any]) -> dict[str, Any]:
    return {"classification": data["classification"], "site_id": data["site"] and data["site"].pk}


def _is_theirs(request: HttpRequest, document: Document | None) -> bool:
    """An admin of some sites may read, but not change, a document that every site shares."""
    return document is None or may_change(member_of(request), document)
