from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldBooleanSwitchWidget

from retrieval import actions
from retrieval.access import widens
from retrieval.admin.audience_fields import limit_audience
from retrieval.extraction import SUPPORTED_SUFFIXES
from retrieval.models import Document, Status
from retrieval.questions.storing import check_questions
from tenants.admin_base import FilePicker
from tenants.errors import Refused
from tenants.lib.stale_forms import KeepsOthersChanges
from tenants.models import Member

PICKER = {"accept": ",".join(sorted(SUPPORTED_SUFFIXES)), "class": "file-picker"}


class SeveralFilesInput(FilePicker):
    allow_multiple_selected = True


class SeveralFilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]


class LinesField(forms.CharField):
    """A list with an entry on each line, since a question may hold commas."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (initial or []) != (data or "").strip().splitlines()

    def clean(self, value: Any) -> list[str]:
        return super().clean(value).splitlines()


class DocumentForm(KeepsOthersChanges, forms.ModelForm[Document]):
    member: Member

    uploads = SeveralFilesField(
        label=_("Files"),
        help_text=_(
            "PDF, DOCX, PPTX, spreadsheets (XLSX, XLS, ODS, CSV), pictures (PNG, JPEG, WebP, "
            "TIFF), HTML, Markdown, TXT or JSON; up to 50 MB at a time."
        ),
        allow_empty_file=True,
        required=False,
        widget=SeveralFilesInput({**PICKER}),
    )
    replacement = forms.FileField(
        label=_("Replace the file"),
        help_text=_("The present text is used until the new one is ready."),
        allow_empty_file=True,
        required=False,
        widget=FilePicker(PICKER),
    )
    # Put this way round, a form that leaves it out cannot unpublish by accident.
    is_withheld = forms.BooleanField(
        label=_("Unpublished"),
        help_text=_("The document is kept, and no search reads it."),
        required=False,
        widget=UnfoldBooleanSwitchWidget,
    )
    questions = LinesField(
        label=_("Other ways of asking"),
        help_text=_(
            "One question a line, in your customers’ words. The AI answers these, and near "
            "wordings, from this document. It never quotes them."
        ),
        required=False,
        widget=UnfoldAdminTextareaWidget({"rows": 4}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._show_planned_audience()
        self.fields["uploads"].required = self.instance.pk is None
        if "site" in self.fields:
            limit_audience(self, self.member)

    def _show_planned_audience(self) -> None:
        """Readers who wait for a new file are shown too, or they could not be taken back."""
        is_waiting = self.instance.pk and self.instance.status == Status.PROCESSING
        newest = self.instance.newest_revision() if is_waiting else None
        planned = {"is_published": self.instance.is_published} | (newest.audience if newest else {})
        self.initial["is_withheld"] = not planned.pop("is_published")
        self.initial.update({name.removesuffix("_id"): value for name, value in planned.items()})

    def may_take_present_value(self, field: forms.BoundField) -> bool:
        """A new file must not reach more readers than the page said it would."""
        if not self["replacement"].data:
            return True
        if field.name == "classification":
            return not widens("classification", field.data, field.initial)
        if field.name == "site":
            return not widens("site_id", field.data or None, field.initial)
        return field.name != "is_withheld" or bool(field.initial)

    def full_clean(self) -> None:
        super().full_clean()
        # A browser forgets the file, and saving again without it could publish the old text.
        if self.errors and self.cleaned_data.get("replacement"):
            self.add_error("replacement", _("Nothing was saved. Choose the file again."))

    def clean_questions(self) -> list[str]:
        if "questions" not in self.data:  # a page that did not show them
            return list(self.instance.questions)
        typed = self.cleaned_data["questions"]
        try:
            return check_questions(self.instance, typed, self.member.organization_id)
        except Refused as error:
            raise forms.ValidationError(error.message) from error

    def clean_replacement(self) -> UploadedFile | None:
        file = self.cleaned_data["replacement"]
        try:
            if file:
                actions.Upload(file).check()
        except Refused as error:
            raise forms.ValidationError(error.message) from error
        return file
