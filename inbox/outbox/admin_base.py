from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tenants.admin_base import TenantAdmin
from tenants.errors import Refused


@contextmanager
def refusals_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        name = field or error.field
        form.add_error(name if name in form.fields else None, error.message)


class DestinationAdmin(TenantAdmin):
    """Deleting one only marks it, so there are no related rows to list or to ask rights for."""

    list_before_template = "admin/channels/introduction.html"
    introduction: Any = ""

    class Media:
        css = {"all": ["css/channels_admin.css"]}

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refused as error:  # true when the form was checked, and no longer
            messages.error(request, error.message)
            return redirect(request.path)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [str(one) for one in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for one in queryset:
            self.delete_model(request, one)
