import hashlib
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet, TimeField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextareaWidget,
    UnfoldBooleanWidget,
)

from tenants import actions
from tenants.admin.model_picker import ModelPicker, every_choice
from tenants.admin.settings_groups import groups
from tenants.admin.time_fields import ClockField, SecondsField
from tenants.admin.weekday_hours import WeekField
from tenants.admin_base import FilePicker, TenantAdmin, member_of
from tenants.branding.logo import TYPES, change_logo, read_logo
from tenants.errors import Refused
from tenants.models import Classification, Logo, Member, Organization, Provider, Team
from tenants.models.provider_key import has_key
from tenants.models.setting_values import Weekday, time_zone_choices


class SettingsForm(forms.ModelForm[Organization]):
    member: Member
    warnings: list[str] = []

    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=time_zone_choices, widget=UnfoldAdminSelectWidget
    )
    agent_classifications = forms.MultipleChoiceField(
        label=_("Documents the AI may quote"),
        help_text=_("Customers can read whatever the AI can."),
        choices=Classification.choices,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    opening_days = forms.MultipleChoiceField(
        label=_("Working days"),
        choices=Weekday.choices,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )

    weekday_hours = WeekField(
        label=_("Days with other hours"),
        help_text=_(
            "As in 09:00-13:00, or 08:00-12:00, 14:00-20:00. A day that is filled in has these "
            "hours in place of the usual ones, whether or not it is ticked above."
        ),
        required=False,
    )
    default_team_id = forms.TypedChoiceField(
        label=_("Default team"),
        help_text=_("It gets the conversations that need a person, unless a rule says otherwise."),
        coerce=int,
        empty_value=None,
        required=False,
        widget=UnfoldAdminSelectWidget,
    )
    logo = forms.FileField(
        label=_("Logo"),
        help_text=_("A PNG, JPEG, WebP or GIF picture. A square one looks best."),
        required=False,
        widget=FilePicker({"accept": ",".join(TYPES), "class": "file-picker compact"}),
    )
    remove_logo = forms.BooleanField(
        label=_("Remove the logo"), required=False, widget=UnfoldBooleanWidget
    )

    class Meta:
        widgets = {
            "chat_greeting": UnfoldAdminTextareaWidget({"rows": 2}),
            "handoff_notice": UnfoldAdminTextareaWidget({"rows": 2}),
            "agent_instructions": UnfoldAdminTextareaWidget({"rows": 5}),
            "chat_origins": UnfoldAdminTextareaWidget({"rows": 2}),
            "holidays": UnfoldAdminTextareaWidget({"rows": 2}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(teams := self.fields.get("default_team_id"), forms.ChoiceField):
            teams.choices = [("", _("No team")), *Team.objects.values_list("id", "name")]
        if model := self.fields.get("agent_model"):  # not on a page that is only read
            model.widget = ModelPicker(every_choice(self.instance.agent_model), "openai:llama3.3")
            model.help_text = format_html(
                '{} <a class="text-link" href="{}">{}</a>',
                _(
                    "Gemini’s and OpenAI’s models write their own answers, and receive the "
                    "conversation. Name one that is not listed as gemini:NAME or openai:NAME."
                ),
                reverse("provider_keys"),
                _("Provider keys"),
            )

    def clean_logo(self) -> Logo | None:
        try:
            return read_logo(file) if (file := self.cleaned_data["logo"]) else None
        except Refused as error:
            raise forms.ValidationError(error.message) from error

    def clean(self) -> None:
        for times in ({"opening_time", "closing_time"}, {"break_start", "break_end"}):
            missing = [name for name in times if self.cleaned_data.get(name, "invalid") is None]
            if len(missing) == 1 and times & set(self.changed_data):
                self.add_error(missing[0], _("Give both times, or neither."))
        try:
            actions.check_settings_change(self.member, self.changes)
        except Refused as error:
            self.add_error(error.field, error.message)

    def is_valid(self) -> bool:
        if not super().is_valid():
            return False
        if self.data.get("confirmed") != self.confirmation:
            self.warnings = actions.warnings_about(self.member.organization, self.changes)
        return not self.warnings

    @property
    def changes(self) -> dict[str, Any]:
        changed = set(self.changed_data) - {"logo", "remove_logo"}
        return {name: value for name, value in self.cleaned_data.items() if name in changed}

    @property
    def confirmation(self) -> str:
        """It holds only for the values that the warnings were about."""
        return hashlib.sha256(repr(self.changes).encode()).hexdigest()


@admin.register(Organization)
class SettingsAdmin(TenantAdmin):
    allowed = frozenset({"view", "change"})
    form = SettingsForm
    readonly_fields = ["embedding_model"]
    change_form_before_template = "admin/tenants/settings_notices.html"
    warn_unsaved_form = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Organization]:
        return Organization.objects.filter(id=member_of(request).organization_id)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name.endswith("_ms"):
            return SecondsField(db_field)
        if isinstance(db_field, TimeField):
            return db_field.formfield(form_class=ClockField)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def response_change(self, request: HttpRequest, obj: Organization) -> HttpResponse:
        messages.success(request, _("The settings were saved."))
        return redirect(request.path)

    def get_fieldsets(self, request: HttpRequest, obj: Organization | None = None) -> Any:
        context = {"organization": member_of(request).organization}
        return groups(
            render_to_string("admin/tenants/chat_help.html", context, request),
            render_to_string("admin/tenants/chat_preview.html"),
            self.has_change_permission(request),
        )

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request) and member_of(request).site_ids is None

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:tenants_organization_change", member_of(request).organization_id)

    def render_change_form(self, request: HttpRequest, context: Any, **options: Any) -> Any:
        context["show_save_and_continue"] = False
        organization = member_of(request).organization
        used = [provider for provider in Provider if provider.is_used_by(organization)]
        context["keyless"] = [provider for provider in used if not has_key(provider)]
        return super().render_change_form(request, context, **options)

    def save_model(self, request: HttpRequest, obj: Organization, form: Any, change: bool) -> None:
        actions.change_settings(obj, form.changes, actor=member_of(request).actor)
        if (logo := form.cleaned_data["logo"]) or form.cleaned_data["remove_logo"]:
            change_logo(member_of(request), logo)
