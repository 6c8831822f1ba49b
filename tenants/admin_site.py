from typing import Any

from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from unfold.admin import ModelAdmin
from unfold.sites import UnfoldAdminSite

from tenants.accounts import views
from tenants.accounts.repeats import once
from tenants.admin_base import KeepsNoLog, MergesEdits, TenantAdmin


class TenantAdminSite(UnfoldAdminSite):
    """Open to an organization's admins, who log in where everyone else does."""

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        if model_or_iterable in (Group, (Group,)):
            return  # roles live on members
        if not issubclass(admin_class or ModelAdmin, TenantAdmin):  # another package's, as beat's
            bases = [KeepsNoLog, *filter(None, [admin_class]), MergesEdits]
            admin_class = type("InstallationAdmin", tuple(bases), {})
        super().register(model_or_iterable, admin_class, **options)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return super().admin_view(once(view), cacheable)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect(reverse("profile", fragment="password"))

    password_change_done = password_change

    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return views.logout(request)

    def has_permission(self, request: HttpRequest) -> bool:
        member = getattr(request, "member", None)
        return member is not None and member.is_admin

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if self.has_permission(request):
            return redirect("admin:index")
        if getattr(request, "member", None):
            raise PermissionDenied
        destination = request.GET.get("next") or reverse("admin:index")
        return redirect(views.way_in(request, destination))
