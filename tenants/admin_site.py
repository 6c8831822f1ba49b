from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from unfold.admin import ModelAdmin
from unfold.sites import UnfoldAdminSite

from audit.trail import record
from tenants.admin_base import KeepsNoLog, TenantAdmin, member_of


class TenantAdminSite(UnfoldAdminSite):
    """Open to an organization's admins, who log in where everyone else does."""

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        if model_or_iterable in (Group, (Group,)):
            return  # roles live on members
        if not issubclass(admin_class or ModelAdmin, TenantAdmin):  # another package's, as beat's
            bases = [KeepsNoLog, *filter(None, [admin_class]), ModelAdmin]
            admin_class = type("InstallationAdmin", tuple(bases), {})
        super().register(model_or_iterable, admin_class, **options)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        response = super().password_change(request, extra_context)
        if request.method == "POST" and response.status_code == HTTPStatus.FOUND:
            record("member.password_changed", member_of(request), actor=member_of(request).actor)
        return response

    def has_permission(self, request: HttpRequest) -> bool:
        member = getattr(request, "member", None)
        return member is not None and member.is_admin

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if self.has_permission(request):
            return redirect("admin:index")
        if getattr(request, "member", None):
            raise PermissionDenied
        destination = request.GET.get("next") or reverse("admin:index")
        return redirect(f"{reverse('login')}?{urlencode({'next': destination})}")
