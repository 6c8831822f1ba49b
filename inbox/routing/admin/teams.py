from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldBooleanSwitchWidget

from inbox.access import colleagues_of
from inbox.routing import actions
from inbox.routing.admin.base import RoutingAdmin
from tenants.actions import change_settings
from tenants.admin_base import member_of, pill
from tenants.lib.forms import refusals_on
from tenants.models import Member, Team


class TeamForm(forms.ModelForm[Team]):
    member: Member

    member_ids = forms.TypedMultipleChoiceField(
        label=_("Members"),
        help_text=_("Each one’s capacity is on their own page, under Members."),
        coerce=int,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    is_default = forms.BooleanField(
        label=_("Default team"),
        help_text=_("It gets the conversations that need a person, unless a rule says otherwise."),
        required=False,
        widget=UnfoldBooleanSwitchWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        team, organization = self.instance, self.member.organization
        # Deactivated members too, or saving would take them out unseen.
        present = list(team.members.select_related("user")) if team.pk else []
        offered = dict.fromkeys([*colleagues_of(self.member), *present])
        field: Any = self.fields["member_ids"]
        field.choices = [(each.pk, str(each)) for each in offered]
        self.initial["member_ids"] = [each.pk for each in present]
        self.initial["is_default"] = (
            team.pk == organization.default_team_id if team.pk else not organization.has_teams
        )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        with refusals_on(self):
            actions.check_team_name(self.member, self.instance.pk, name)
        return name


@admin.register(Team)
class TeamAdmin(RoutingAdmin):
    introduction = _(
        "A conversation that needs a person goes to the default team, or to the one that a rule "
        "names, and then to a member who is free."
    )
    add_label = _("Add a team")
    form = TeamForm
    fields = ["name", "member_ids", "routing", "is_default"]
    list_display = ["title", "member_names", "routing"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Team]:
        teams = super().get_queryset(request)
        return teams.select_related("organization").prefetch_related("members__user")

    @display(description=_("name"), ordering="name")
    def title(self, team: Team) -> str:
        if team.pk != team.organization.default_team_id:
            return team.name
        return format_html("{} {}", team.name, pill(_("Default team"), "info"))

    @display(description=_("members"))
    def member_names(self, team: Team) -> str:
        return ", ".join(sorted(str(each) for each in team.members.all() if each.is_active)) or "-"

    def save_model(self, request: HttpRequest, obj: Team, form: Any, change: bool) -> None:
        member, values = member_of(request), dict(form.cleaned_data)
        is_default = values.pop("is_default")
        obj.pk = actions.save_team(member, obj.pk, values).pk
        if is_default != (member.organization.default_team_id == obj.pk):
            default = {"default_team_id": obj.pk if is_default else None}
            change_settings(member.organization, default, actor=member.actor)

    def delete_model(self, request: HttpRequest, obj: Team) -> None:
        actions.delete_team(member_of(request), obj.pk)
