from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from unfold.sites import UnfoldAdminSite


class TenantAdminSite(UnfoldAdminSite):
    """Open to an organization's admins, who log in where everyone else does."""

    def register(self, model_or_iterable: Any, *args: Any, **options: Any) -> None:
        # Roles live on members, so Django's groups go unused.
        if model_or_iterable not in (Group, (Group,)):
            super().register(model_or_iterable, *args, **options)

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
