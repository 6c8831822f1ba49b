from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import linebreaksbr, truncatechars
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold.decorators import display

from retrieval import actions
from retrieval.extraction import SUPPORTED_SUFFIXES
from retrieval.models import Document, Status
from tenants.admin_base import TenantAdmin, member_of
from tenants.errors import Refused
from tenants.models import Classification, Member

PREVIEW_LENGTH = 20_000
STATUS_COLOURS = {Status.READY: "success", Status.PROCESSING: "info", Status.FAILED: "danger"}
PICKER = {"accept": ",".join(sorted(SUPPORTED_SUFFIXES)), "class": "file-picker"}


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]


class DocumentForm(forms.ModelForm[Document]):
    member: Member

    uploads = SeveralFilesField(
        label=_("Files"),
        help_text=_("PDF, DOCX, HTML, Markdown, TXT, JSON or CSV; up to 50 MB at a time."),
        allow_empty_file=True,
        required=False,
        widget=SeveralFilesInput({**PICKER}),
    )
    replacement = forms.FileField(
        label=_("Replace the file"),
        help_text=_("The present text is used until the new one is ready."),
        allow_empty_file=True,
        required=False,
        widget=forms.FileInput(PICKER),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["uploads"].required = self.instance.pk is None
        if "site" in self.fields:
            site: Any = self.fields["site"]
            site.queryset, site.required = self.member.sites(), self.member.site_ids is not None
            site.empty_label = None if site.required else _("Every site")
            classification: Any = self.fields["classification"]
            classification.choices = [
                choice
                for choice in Classification.choices
                if choice[0] in self.member.classifications
            ]

    def clean_replacement(self) -> UploadedFile | None:
        file = self.cleaned_data["replacement"]
        try:
            if file:
                actions.Upload(file).check()
        except Refused as error:
            raise forms.ValidationError(error.message) from error
        return file


@admin.register(Document)
class DocumentAdmin(TenantAdmin):
    form = DocumentForm
    list_display = ["title", "state", "remarks", "classification", "site", "passage_count"]
    list_filter = ["status", "classification"]
    list_select_related = ["site"]
    search_fields = ["title", "external_id"]
    ordering = ["-id"]
    readonly_fields = ["state", "remarks", "passage_count", "extracted_text"]

    class Media:
        css = {"all": ["admin.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        return Document.objects.visible_to(member_of(request))

    def get_fields(self, request: HttpRequest, obj: Document | None = None) -> Any:
        if obj is None:
            return ["uploads", "classification", "site"]
        editable = ["replacement"] if self.has_change_permission(request, obj) else []
        return ["title", "classification", "site", *editable, *self.readonly_fields]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request) and _is_theirs(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and _is_theirs(request, obj)

    @display(description=_("status"), ordering="status", label=STATUS_COLOURS)
    def state(self, document: Document) -> tuple[str, str]:
        return document.status, document.get_status_display()

    @display(description=_("remarks"))
    def remarks(self, document: Document) -> str:
        remarks = [document.error, *document.warning_messages]
        if document.error and document.live_id:
            remarks.append(str(_("The earlier version is still in use.")))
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
        values = {"title": data["title"], **_audience(data)}
        actions.change_document(member_of(request), obj.pk, values, data["replacement"])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would load and list every passage.
        protected = [str(document) for document in objs if not _is_theirs(request, document)]
        counts = {Document._meta.verbose_name_plural: len(objs)}
        return [str(document) for document in objs], counts, set(), protected

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        actions.delete_document(member_of(request), obj.pk)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        for document in queryset:
            self.delete_model(request, document)


def _audience(data: dict[str, Any]) -> dict[str, Any]:
    return {"classification": data["classification"], "site_id": data["site"] and data["site"].pk}


def _is_theirs(request: HttpRequest, document: Document | None) -> bool:
    """An admin of some sites may read, but not change, a document that every site shares."""
    return document is None or document.site_id is not None or member_of(request).site_ids is None
