"""Moving between organizations and, for whoever runs the installation, making them."""

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from tenants.accounts.repeats import forgives_old_token, is_from_a_page
from tenants.accounts.sessions import is_working_in, organizations_open_to, switch_organization
from tenants.actions import create_organization
from tenants.admin_base import member_of
from tenants.errors import Refused
from tenants.models.organization import validate_slug


class OrganizationForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    slug = forms.CharField(label=_("Short name"), max_length=50, validators=[validate_slug])
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)


def _after_creating(request: HttpRequest) -> str | None:
    """Creating one enters it, so a repeat of the form arrives inside it."""
    slug, name = (request.POST.get(field, "").strip() for field in ("slug", "name"))
    is_entered = is_working_in(request, slug) and member_of(request).organization.name == name
    return _first_invitation() if is_entered and is_from_a_page(request) else None


@forgives_old_token(_after_creating)
def organizations(request: HttpRequest) -> HttpResponse:
    user = member_of(request).user
    if request.method == "POST" and not user.is_superuser:
        raise PermissionDenied
    if destination := _after_creating(request):
        return redirect(destination)
    form = OrganizationForm(request.POST or None, label_suffix="")
    if form.is_valid():
        try:
            return _create_and_enter(request, form.cleaned_data)
        except Refused as error:
            form.add_error(error.field, error.message)
    context = {
        **admin.site.each_context(request),
        "title": _("Organizations"),
        "organizations": organizations_open_to(user),
        "form": form,
    }
    return TemplateResponse(request, "admin/tenants/organizations.html", context)


def _create_and_enter(request: HttpRequest, values: dict[str, str]) -> HttpResponse:
    member = member_of(request)
    organization = create_organization(**values, actor=member.actor)
    switch_organization(request, member.user, organization.slug)
    with translation.override(member.user.language or organization.language):
        text = _("You are now in %(name)s. Invite its first admin.")
        messages.success(request, text % {"name": organization.name})
    return redirect(_first_invitation())


def _first_invitation() -> str:
    return reverse("admin:tenants_invitation_add", query={"first": 1})
