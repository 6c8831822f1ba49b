from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldBooleanWidget

from inbox.actions import presets, saved_views
from inbox.models import Label, SavedReply, SavedView
from inbox.views.saved_reply_form import SavedReplyForm
from tenants.admin_base import FilePicker, Introduced, TenantAdmin, member_of
from tenants.models import Member


class PresetForm(forms.ModelForm[Any]):
    member: Member

    def unique(self, field: str, message: Any) -> str:
        self.instance.organization_id = self.member.organization_id
        value = self.cleaned_data[field]
        others = type(self.instance).objects.exclude(pk=self.instance.pk)
        if others.filter(**{f"{field}__iexact": value}).exists():
            raise forms.ValidationError(message)
        return value


class LabelForm(PresetForm):
    def clean_name(self) -> str:
        return self.unique("name", _("There is already a label with this name."))


class SharedReplyForm(SavedReplyForm):
    member: Member

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.organization_id = self.member.organization_id
        if "file" in self.fields:
            self.fields["file"].widget = FilePicker({"class": "file-picker"})
            self.fields["drops_file"].widget = UnfoldBooleanWidget()


class PresetAdmin(Introduced, TenantAdmin):
    """Every site shares these, so an admin of some sites can add one but not alter one."""

    def allows(self, request: HttpRequest, verb: str) -> bool:
        is_harmless = verb in ("view", "add")
        return super().allows(request, verb) and (
            is_harmless or member_of(request).site_ids is None
        )

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would load and list every conversation's use of a label.
        return [str(obj) for obj in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for preset in queryset:
            self.delete_model(request, preset)


@admin.register(Label)
class LabelAdmin(PresetAdmin):
    introduction = _(
        "Operators put labels on conversations and filter by them. "
        "Deleting one takes it off every conversation."
    )
    add_label = _("Add a label")
    form = LabelForm
    fields = ["name", "colour"]
    list_display = ["name", "swatch"]
    search_fields = ["name"]

    @display(description=_("colour"), ordering="colour")
    def swatch(self, label: Label) -> str:
        return format_html(
            '<span class="swatch {}">{}</span>', label.colour, label.get_colour_display()
        )

    def save_model(self, request: HttpRequest, obj: Label, form: Any, change: bool) -> None:
        presets.save_label(obj, actor=member_of(request).actor)

    def delete_model(self, request: HttpRequest, obj: Label) -> None:
        presets.delete_label(obj, actor=member_of(request).actor)


@admin.register(SavedReply)
class SavedReplyAdmin(PresetAdmin):
    introduction = _("Answers that operators insert by typing / in the reply box.")
    add_label = _("Add a saved reply")
    form = SharedReplyForm
    readonly_fields = ["present_file"]
    list_display = ["shortcut", "beginning", "present_file"]
    list_select_related = ["attachment"]
    search_fields = ["shortcut", "text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[SavedReply]:
        return super().get_queryset(request).filter(member=None)

    def get_fields(self, request: HttpRequest, obj: SavedReply | None = None) -> Any:
        present = ["present_file"] if obj and obj.carried else []
        if obj and not self.has_change_permission(request, obj):
            return ["shortcut", "text", *present]
        return ["shortcut", "text", *present, *(["drops_file"] if present else []), "file"]

    @display(description=_("Attached file"))
    def present_file(self, reply: SavedReply) -> str:
        if not reply.carried:
            return ""
        url = reverse("saved_reply_file", args=[reply.pk])
        return format_html('<a href="{}">{}</a>', url, reply.carried.name)

    @display(description=_("text"))
    def beginning(self, reply: SavedReply) -> str:
        return Truncator(reply.text).chars(120)

    def save_model(self, request: HttpRequest, obj: SavedReply, form: Any, change: bool) -> None:
        form.save_as(member_of(request).actor)

    def delete_model(self, request: HttpRequest, obj: SavedReply) -> None:
        presets.delete_saved_reply(obj, actor=member_of(request).actor)


@admin.register(SavedView)
class SavedViewAdmin(PresetAdmin):
    introduction = _(
        "The views that the whole team has in the inbox’s menu. To add one, filter the inbox, "
        "press “Save view” and share it."
    )
    allowed = frozenset({"view", "change", "delete"})
    fields = ["name"]
    list_display = ["name", "link"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[SavedView]:
        return SavedView.objects.usable_by(member_of(request)).filter(member=None)

    @display(description=_("Inbox"))
    def link(self, view: SavedView) -> str:
        return format_html('<a href="{}?{}">{}</a>', reverse("inbox"), view.query, _("Show it"))

    def save_model(self, request: HttpRequest, obj: SavedView, form: Any, change: bool) -> None:
        saved_views.save_view(member_of(request), obj)

    def delete_model(self, request: HttpRequest, obj: SavedView) -> None:
        saved_views.delete_view(member_of(request), obj)
