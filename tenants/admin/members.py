from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from tenants.accounts.link_views import address_of
from tenants.accounts.links import start_reset
from tenants.accounts.team import change_member
from tenants.accounts.workload import change_workload
from tenants.admin.grants import RIGHTS, GrantAdmin, RightsForm
from tenants.admin.second_factor import ResetsSecondFactors
from tenants.admin_base import member_of, pill
from tenants.errors import Refused
from tenants.models import Availability, Member, Role

WORKLOAD = ["availability", "capacity", "teams_only"]


class MemberForm(RightsForm):
    class Meta:
        help_texts = {
            "is_active": _(
                "Turning it off logs them out and returns their conversations to the team."
            )
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["availability"].required = False

    @property
    def workload(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            "availability": data["availability"] or self.initial["availability"],
            "capacity": data["capacity"],
            "teams_only": data["teams_only"] and data["role"] == Role.OPERATOR,
        }


@admin.register(Member)
class MemberAdmin(ResetsSecondFactors, GrantAdmin):
    introduction = _("The people who can log in here, and what each of them may see.")
    add_label = _("Invite someone")
    allowed = frozenset({"view", "add", "change"})
    form = MemberForm
    fields = ["email", *RIGHTS, "is_active", "team_names", *WORKLOAD]
    readonly_fields = ["email", "team_names"]
    conditional_fields = GrantAdmin.conditional_fields | {"teams_only": "role == 'operator'"}
    list_display = [
        "name",
        "email",
        "role",
        "site_names",
        "team_names",
        "classification_names",
        "second_factor",
        "state",
    ]
    list_filter = ["is_active"]
    search_fields = ["user__name", "user__email"]
    ordering = ["-is_active", "user__name", "id"]
    change_form_outer_after_template = "admin/tenants/reset_link.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Member]:
        return super().get_queryset(request).select_related("user").prefetch_related("teams")

    def get_urls(self) -> list[URLPattern]:
        reset = self.post_route(
            "<int:object_id>/reset-link/", self.reset_link, "tenants_member_reset_link"
        )
        return [reset, *super().get_urls()]

    @display(description=_("name"))
    def name(self, member: Member) -> str:
        return str(member)

    @display(description=_("e-mail"), ordering="user__email")
    def email(self, member: Member) -> str:
        if member.user.is_confirmed:
            return format_html("{} {}", member.user.email, pill(_("Confirmed address"), "success"))
        return member.user.email

    @display(description=_("teams"))
    def team_names(self, member: Member) -> str:
        return ", ".join(map(str, member.teams.all())) or "-"

    @display(description=_("status"))
    def state(self, member: Member) -> str:
        if not member.is_active:
            return pill(_("Deactivated"))
        if member.is_guest:
            return pill(_("Runs the installation"), "info")
        if member.availability == Availability.AWAY:
            return pill(Availability.AWAY.label, "warning")
        return pill(_("Active"), "success")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        return redirect("admin:tenants_invitation_add")

    def save_model(self, request: HttpRequest, obj: Member, form: Any, change: bool) -> None:
        values = {**form.rights, "is_active": form.cleaned_data["is_active"]}
        change_member(obj, values, by=member_of(request))
        change_workload(obj, form.workload, actor=member_of(request).actor)

    def reset_link(self, request: HttpRequest, object_id: int) -> HttpResponse:
        member = get_object_or_404(self.get_queryset(request), id=object_id)
        try:
            reset, token = start_reset(member, by=member_of(request))
        except Refused as error:
            messages.error(request, error.message)
            return redirect("admin:tenants_member_change", member.pk)
        return self.show_once(
            request,
            title=_("Reset link for %(email)s") % {"email": member.user.email},
            secret=address_of(request, "reset_password", token),
            expires_at=reset.expires_at,
        )
