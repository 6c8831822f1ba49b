"""What the members' pages show and do about second factors."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from tenants.accounts.factors import reset_for_colleague
from tenants.admin_base import TenantAdmin, member_of, pill
from tenants.errors import Refused
from tenants.models import Member


class ResetsSecondFactors(TenantAdmin):
    def get_urls(self) -> list[URLPattern]:
        route, name = "<int:object_id>/reset-second-factor/", "tenants_member_reset_second_factor"
        return [self.post_route(route, self.reset_second_factor, name), *super().get_urls()]

    @display(description=_("second factor"))
    def second_factor(self, member: Member) -> str:
        if member.user.has_second_factor:
            return pill(_("Set up"), "success")
        return pill(_("Not set up"))

    def reset_second_factor(self, request: HttpRequest, object_id: int) -> HttpResponse:
        member = get_object_or_404(self.get_queryset(request), id=object_id)
        try:
            reset_for_colleague(member, by=member_of(request))
        except Refused as error:
            messages.error(request, error.message)
        else:
            text = _("The second factor was reset. They can log in with their password.")
            messages.success(request, text)
        return redirect("admin:tenants_member_change", member.pk)
