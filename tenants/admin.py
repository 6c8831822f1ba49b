from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from tenants import actions
from tenants.admin_base import TenantAdmin, member_of
from tenants.errors import Refused
from tenants.models import Classification, Member, Organization, Site
from tenants.models.settings import SETTING_NAMES, Weekday
from tenants.settings_rules import check_settings_change


def _settings_named(prefix: str) -> dict[str, list[str]]:
    return {"fields": [name for name in SETTING_NAMES if name.startswith(prefix)]}


class SettingsForm(forms.ModelForm[Organization]):
    member: Member

    agent_classifications = forms.MultipleChoiceField(
        label=_("Documents the agent may quote"),
        help_text=_("Customers can read whatever the agent can."),
        choices=Classification.choices,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    opening_days = forms.MultipleChoiceField(
        label=_("Working days"),
        choices=Weekday.choices,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )

    def clean(self) -> None:
        try:
            check_settings_change(self.member, self.cleaned_data)
        except Refused as error:
            self.add_error(error.field, error.message)


@admin.register(Organization)
class SettingsAdmin(TenantAdmin):
    allowed = frozenset({"view", "change"})
    form = SettingsForm
    readonly_fields = ["embedding_model"]
    fieldsets = [
        (_("Organization"), {"fields": ["name", "language", "time_zone"]}),
        (_("Agent"), _settings_named("agent_")),
        (
            _("Opening hours"),
            {"fields": ["opening_days", "opening_time", "closing_time", "holidays"]},
        ),
        (_("Waiting for silence"), _settings_named("inbox_debounce")),
        (_("Inbox"), {"fields": ["inbox_auto_resolve_hours"]}),
        (_("Customer chat"), _settings_named("chat_")),
        (_("Search"), {"fields": [*_settings_named("rag_")["fields"], "embedding_model"]}),
        (_("Retention"), _settings_named("inbox_retention")),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Organization]:
        return Organization.objects.filter(id=member_of(request).organization_id)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:tenants_organization_change", member_of(request).organization_id)

    def save_model(self, request: HttpRequest, obj: Organization, form: Any, change: bool) -> None:
        values = {name: form.cleaned_data[name] for name in form.changed_data}
        actions.change_settings(obj, values, actor=member_of(request).actor)


class SiteForm(forms.ModelForm[Site]):
    def clean_slug(self) -> str:
        slug = self.cleaned_data["slug"]
        if Site.objects.filter(slug=slug).exists():
            raise forms.ValidationError(
                _("A site called “%(slug)s” already exists.") % {"slug": slug}
            )
        return slug


@admin.register(Site)
class SiteAdmin(TenantAdmin):
    allowed = frozenset({"view", "add", "change"})
    form = SiteForm
    fields = list_display = ["name", "slug"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        return member_of(request).sites()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and member_of(request).site_ids is None

    def get_readonly_fields(self, request: HttpRequest, obj: Site | None = None) -> list[str]:
        return ["slug"] if obj else []  # programs name the site by it

    def save_model(self, request: HttpRequest, obj: Site, form: Any, change: bool) -> None:
        member = member_of(request)
        if change:
            actions.rename_site(obj, obj.name, actor=member.actor)
        else:
            obj.pk = actions.create_site(
                member.organization, slug=obj.slug, name=obj.name, actor=member.actor
            ).pk
