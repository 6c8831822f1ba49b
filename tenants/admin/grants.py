"""What the pages of members, invitations and keys share: a role, sites and classifications."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminSelectWidget,
    UnfoldBooleanSwitchWidget,
)

from tenants.admin_base import Introduced, TenantAdmin, member_of
from tenants.models import Classification, Grant, Member, Role

RIGHTS = ["role", "every_site", "chosen_sites", "classifications"]


class RightsForm(forms.ModelForm[Any]):
    """It offers only what the admin has themself."""

    member: Member

    role = forms.ChoiceField(
        label=_("Role"),
        help_text=_("Operators work conversations. Admins also manage everything in this area."),
        choices=[(role.value, role.label) for role in (Role.OPERATOR, Role.ADMIN)],
        widget=UnfoldAdminSelectWidget,
    )
    every_site = forms.BooleanField(
        label=_("Every site"),
        help_text=_("Sites added later too."),
        required=False,
        widget=UnfoldBooleanSwitchWidget,
    )
    chosen_sites = forms.TypedMultipleChoiceField(
        label=_("Only these sites"),
        coerce=int,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    classifications = forms.MultipleChoiceField(
        label=_("Documents they may read"),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        member = self.member
        site_ids = self.instance.site_ids if self.instance.pk else member.site_ids
        self.initial.update({"every_site": site_ids is None, "chosen_sites": site_ids})
        self.initial.setdefault("classifications", self.instance.classifications)
        if member.site_ids is not None:
            fields["every_site"].disabled = True
        fields["chosen_sites"].choices = member.sites().order_by("name").values_list("id", "name")
        fields["classifications"].choices = member.classification_choices()

    def clean(self) -> None:
        if not self.cleaned_data["every_site"] and self.cleaned_data.get("chosen_sites") == []:
            self.add_error("chosen_sites", _("Choose at least one site."))

    @property
    def rights(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            "role": data["role"],
            "classifications": [c for c in Classification.values if c in data["classifications"]],
            "site_ids": None if data["every_site"] else sorted(set(data["chosen_sites"])),
        }


class GrantAdmin(Introduced, TenantAdmin):
    """An admin sees only the grants that reach no further than their own."""

    shown_once_template = "admin/tenants/shown_once.html"
    conditional_fields = {"chosen_sites": "every_site == false"}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return self.model.within(member_of(request))

    def render_change_form(self, request: HttpRequest, context: Any, **options: Any) -> Any:
        context |= {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().render_change_form(request, context, **options)

    @display(description=_("sites"))
    def site_names(self, grant: Grant) -> str:
        if grant.site_ids is None:
            return str(_("Every site"))
        return ", ".join(site.name for site in grant.sites().order_by("name"))

    @display(description=_("classifications"))
    def classification_names(self, grant: Grant) -> str:
        return ", ".join(str(Classification(name).label) for name in grant.classifications) or "-"

    def show_once(self, request: HttpRequest, **context: Any) -> TemplateResponse:
        """Straight from the POST: a redirect would have to store the secret on the way."""
        context |= {**admin.site.each_context(request), "opts": self.opts}
        return TemplateResponse(request, self.shown_once_template, context)
