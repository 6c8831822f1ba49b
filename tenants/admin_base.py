from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import BadRequest
from django.db import connection
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin

from tenants.errors import Refused
from tenants.lib.forms import ListField
from tenants.lib.stale_forms import KeepsOthersChanges
from tenants.models import Member


def member_of(request: HttpRequest) -> Member:
    return request.member  # type: ignore[attr-defined]


def pill(text: Any, tone: str = "") -> str:
    return format_html('<span class="pill {}">{}</span>', tone, text)


class FilePicker(forms.FileInput):
    def render(self, *args: Any, **kwargs: Any) -> SafeString:
        # Unfold's script writes the chosen name into a text box nearby, and fails without one.
        return super().render(*args, **kwargs) + mark_safe('<input type="text" hidden>')


class KeepsNoLog:
    def _leave_to_the_audit_trail(self, *args: Any, **kwargs: Any) -> None:
        """Actions write audit events. Django's log is shared by every organization."""

    log_addition = log_change = log_deletions = _leave_to_the_audit_trail


class MergesEdits(ModelAdmin):
    """Saving a page that was left open changes only what its user changed."""

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, *args, **kwargs)
        if obj is None or issubclass(form, KeepsOthersChanges):
            return form
        return type(form.__name__, (KeepsOthersChanges, form), {})

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Locked while a form is saved, so that nothing changes between comparing and saving."""
        row = super().get_object(request, *args, **kwargs)
        if row is None or request.method != "POST" or not connection.in_atomic_block:
            return row
        self.model._base_manager.select_for_update(no_key=True).filter(pk=row.pk).first()
        return super().get_object(request, *args, **kwargs)


class Introduced:
    """Says above a list what its rows are for."""

    introduction: Any
    add_label: Any
    list_before_template: Any = "admin/tenants/introduction.html"


class TenantAdmin(KeepsNoLog, MergesEdits):
    """An admin page over one organization's rows. The site has already checked the role."""

    allowed = frozenset({"view", "add", "change", "delete"})

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        organization_id = member_of(request).organization_id
        return super().get_queryset(request).filter(organization_id=organization_id)

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        """Django takes any look-up on a column, and those can spell out a hidden one."""
        offered = {
            f"{each}__exact" if isinstance(each, str) else getattr(each, "parameter_name", None)
            for each in self.list_filter
        }
        return not offered.isdisjoint({lookup, f"{lookup}__exact"})

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if any("\x00" in value for _name, values in request.GET.lists() for value in values):
            raise BadRequest
        return super().changelist_view(request, extra_context)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        form.member = member_of(request)
        return form

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if isinstance(db_field, ArrayField):
            kwargs |= {"form_class": ListField, "entry_validators": db_field.base_field.validators}
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """An action can still refuse what the form accepted, when someone else was quicker."""
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refused as error:
            if request.method != "POST":
                raise
            messages.error(request, error.message)
            return redirect(request.get_full_path())

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        """Django's bulk delete would go past the action in `delete_model`."""
        for row in queryset:
            self.delete_model(request, row)

    def post_route(
        self, route: str, view: Callable[..., HttpResponseBase], name: str
    ) -> URLPattern:
        return path(route, self.admin_site.admin_view(require_POST(view)), name=name)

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
