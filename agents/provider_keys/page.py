from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from unfold.widgets import INPUT_CLASSES

from agents.provider_keys import actions
from tenants.admin.model_picker import ModelPicker, choices_of
from tenants.admin_base import member_of
from tenants.errors import Refused
from tenants.lib.forms import refusals_on
from tenants.models import Organization
from tenants.models.provider_key import (
    KeyFault,
    Provider,
    ProviderKey,
    credentials_of,
    installation_credentials,
)
from tenants.models.setting_values import validate_agent_model


class TargetForm(forms.Form):
    provider = forms.TypedChoiceField(choices=Provider.choices, coerce=Provider)
    shown = forms.IntegerField(required=False)


class KeyForm(forms.Form):
    key = forms.RegexField(
        r"\A[!-~]{8,500}\Z",
        label=_("Key"),
        strip=True,
        error_messages={"invalid": _("A key is 8 to 500 characters, with no spaces or accents.")},
        widget=forms.PasswordInput(
            {"autocomplete": "new-password", "class": " ".join(INPUT_CLASSES)}
        ),
    )
    model = forms.CharField(label=_("Model to test it with"), max_length=200)

    def __init__(self, organization: Organization, provider: Provider, data: Any = None) -> None:
        super().__init__(data, auto_id=f"{provider.value}_%s", label_suffix="")
        self.provider = provider
        choices = choices_of(provider, organization.agent_model)
        self.fields["model"].widget = ModelPicker(choices, choices[0][1])
        self.fields["model"].initial = choices[0][0]

    def clean_model(self) -> str:
        """Always this provider's, so that its key can go to no other."""
        prefix = f"{self.provider.value}:"
        model = prefix + str(self.cleaned_data["model"]).removeprefix(prefix)
        validate_agent_model(model)
        return model


@sensitive_post_parameters("key")
def provider_keys(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    key_forms = {provider: KeyForm(member.organization, provider) for provider in Provider}
    if request.method == "POST":
        if member.site_ids is not None:
            raise PermissionDenied
        target = TargetForm(request.POST)
        if not target.is_valid():
            raise BadRequest
        provider, shown = target.cleaned_data["provider"], target.cleaned_data["shown"]
        if "remove" in request.POST:
            _remove(request, provider, shown)
            return redirect("provider_keys")
        form = key_forms[provider] = KeyForm(member.organization, provider, request.POST)
        if form.is_valid():
            with refusals_on(form):
                _save(request, form, shown)
                return redirect("provider_keys")
    context = {
        **admin.site.each_context(request),
        "title": _("Provider keys"),
        "providers": [_box(member.organization, form) for form in key_forms.values()],
        "may_change": member.site_ids is None,
        "errors": request.method == "POST",  # so that sending it again is a new try
    }
    return TemplateResponse(request, "admin/agents/provider_keys.html", context)


def _save(request: HttpRequest, form: KeyForm, shown: int | None) -> None:
    member, model = member_of(request), form.cleaned_data["model"]
    store = actions.set_key(member, form.provider, form.cleaned_data["key"], model, shown)
    messages.success(request, _("The key works with %(model)s, and is saved.") % {"model": model})
    _warn_of(store, request)


def _remove(request: HttpRequest, provider: Provider, shown: int | None) -> None:
    try:
        store = actions.remove_key(member_of(request), provider, shown)
    except Refused as error:
        messages.error(request, error.message)
    else:
        messages.success(request, str(_("The key was removed.")))
        _warn_of(store, request)


def _warn_of(store: str, request: HttpRequest) -> None:
    if store:
        warning = _(
            "Google may still hold your documents in %(store)s, under the earlier key. If the new "
            "key is of another project, have that store deleted."
        )
        messages.warning(request, warning % {"store": store})


def _box(organization: Organization, form: KeyForm) -> dict[str, Any]:
    provider = form.provider
    credentials = credentials_of(provider)
    return {
        "provider": provider,
        "form": form,
        "host": urlsplit(provider.address).netloc.rpartition("@")[2],
        "own": ProviderKey.objects.filter(provider=provider).first(),
        "fault": credentials if isinstance(credentials, KeyFault) else None,
        "has_shared": installation_credentials(provider) is not None,
        "is_used": provider.is_used_by(organization),
    }
