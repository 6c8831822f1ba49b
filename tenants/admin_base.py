from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from tenants.models import Member


def member_of(request: HttpRequest) -> Member:
    return request.member  # type: ignore[attr-defined]


class KeepsNoLog:
    def _leave_to_the_audit_trail(self, *args: Any, **kwargs: Any) -> None:
        """Actions write audit events. Django's log is shared by every organization."""

    log_addition = log_change = log_deletions = _leave_to_the_audit_trail


class TenantAdmin(KeepsNoLog, ModelAdmin):
    """An admin page over one organization's rows. The site has already checked the role."""

    allowed = frozenset({"view", "add", "change", "delete"})

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        organization_id = member_of(request).organization_id
        return super().get_queryset(request).filter(organization_id=organization_id)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        form.member = member_of(request)
        return form

    def allows(self, request: HttpRequest, verb: str) -> bool:
        return self.admin_site.has_permission(request) and verb in self.allowed

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.allows(request, "view")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, "view")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.allows(request, "add")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, "change")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, "delete")
