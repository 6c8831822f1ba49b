from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from inbox.imports.spreadsheet.importing import IN_A_REQUEST, import_contacts_as
from tenants.admin_base import FilePicker, member_of
from tenants.errors import Refused

PROBLEMS_SHOWN = 500


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("CSV file"),
        widget=FilePicker({"class": "file-picker", "accept": ".csv,.tsv,.txt"}),
    )
    dry_run = forms.BooleanField(label=_("Only check the file, and change nothing"), required=False)


def import_contacts(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    if member.site_ids is not None:
        raise PermissionDenied
    form = UploadForm(request.POST or None, request.FILES or None, label_suffix="")
    context = {
        **admin.site.each_context(request),
        "title": _("Import contacts"),
        "form": form,
        "limits": IN_A_REQUEST,
    }
    if form.is_valid():
        try:
            result = import_contacts_as(member, **form.cleaned_data)
        except Refused as error:
            form.add_error(None, error.message)
        else:
            context |= {
                "counts": result.counts,
                "problems": result.problems[:PROBLEMS_SHOWN],
                "more_problems": len(result.problems[PROBLEMS_SHOWN:]),
            }
    return TemplateResponse(request, "admin/imports/contacts.html", context)
