from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from inbox.actions import presets
from inbox.models import Label, SavedReply
from tenants.admin_base import Introduced, TenantAdmin, member_of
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


class SavedReplyForm(PresetForm):
    def clean_shortcut(self) -> str:
        return self.unique("shortcut", _("There is already a saved reply with this shortcut."))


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
    form = SavedReplyForm
    fields = ["shortcut", "text"]
    list_display = ["shortcut", "beginning"]
    search_fields = ["shortcut", "text"]

    @display(description=_("text"))
    def beginning(self, reply: SavedReply) -> str:
        return Truncator(reply.text).chars(120)

    def save_model(self, request: HttpRequest, obj: SavedReply, form: Any, change: bool) -> None:
        presets.save_saved_reply(obj, actor=member_of(request).actor)

    def delete_model(self, request: HttpRequest, obj: SavedReply) -> None:
        presets.delete_saved_reply(obj, actor=member_of(request).actor)
