from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldAdminSelectWidget

from tenants import actions
from tenants.admin.grants import RIGHTS, GrantAdmin, RightsForm
from tenants.admin_base import member_of, pill
from tenants.models import ApiKey, Role, Team


class KeyForm(RightsForm):
    role = forms.ChoiceField(
        label=_("Role"),
        help_text=_(
            "A client posts customers’ messages, reads the replies and searches. An operator also "
            "works conversations. An admin does everything. A gateway is Evolution API or WAHA."
        ),
        choices=Role.choices,
        initial=Role.CLIENT.value,
        widget=UnfoldAdminSelectWidget,
    )

    chosen_teams = forms.TypedMultipleChoiceField(
        label=_("Only these teams’ conversations"),
        help_text=_("Leave them all unticked for every conversation."),
        coerce=int,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )

    class Meta:
        help_texts = {"name": _("The program that will use it.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        teams: Any = self.fields["chosen_teams"]
        teams.choices = Team.objects.values_list("id", "name")

    @property
    def rights(self) -> dict[str, Any]:
        is_operator = self.cleaned_data["role"] == Role.OPERATOR
        team_ids = self.cleaned_data["chosen_teams"] if is_operator else []
        return super().rights | {"team_ids": team_ids or None}


@admin.register(ApiKey)
class KeyAdmin(GrantAdmin):
    introduction = _("Programs use these to reach the API. Give each its own, with the least role.")
    add_label = _("Create a key")
    allowed = frozenset({"view", "add"})
    form = KeyForm
    conditional_fields = GrantAdmin.conditional_fields | {"chosen_teams": "role == 'operator'"}
    list_display = [
        "name",
        "beginning",
        "role",
        "site_names",
        "team_names",
        "classification_names",
        "last_used_at",
        "state",
    ]
    ordering = [F("revoked_at").desc(nulls_first=True), "-id"]
    change_form_outer_after_template = "admin/tenants/revoke_key.html"

    def get_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> Any:
        teams = ["chosen_teams"] if member_of(request).organization.has_teams else []
        return self.list_display if obj else ["name", *RIGHTS, *teams]

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> Any:
        return self.list_display if obj else []

    def get_urls(self) -> list[URLPattern]:
        revoke = self.post_route("<int:object_id>/revoke/", self.revoke, "tenants_apikey_revoke")
        return [revoke, *super().get_urls()]

    @display(description=_("starts with"))
    def beginning(self, key: ApiKey) -> str:
        return format_html("<code>{}…</code>", key.prefix)

    @display(description=_("teams"))
    def team_names(self, key: ApiKey) -> str:
        if key.team_ids is None:
            return str(_("Every team"))
        return ", ".join(map(str, Team.objects.filter(id__in=key.team_ids))) or "-"

    @display(description=_("status"))
    def state(self, key: ApiKey) -> str:
        return pill(_("Revoked")) if key.revoked_at else pill(_("Valid"), "success")

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        member = member_of(request)
        _key, obj.secret = actions.create_key(
            member.organization, name=obj.name, actor=member.actor, **form.rights
        )

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponse:
        title = _("Key for %(name)s") % {"name": obj.name}
        return self.show_once(
            request, title=title, secret=obj.secret, is_gateway=obj.role == Role.GATEWAY
        )

    def revoke(self, request: HttpRequest, object_id: int) -> HttpResponse:
        key = get_object_or_404(self.get_queryset(request), id=object_id)
        if key.revoked_at is None:
            actions.revoke_key(key, actor=member_of(request).actor)
        messages.success(request, _("The key “%(name)s” no longer works.") % {"name": key.name})
        return redirect("admin:tenants_apikey_changelist")
