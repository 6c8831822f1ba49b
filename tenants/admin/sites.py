from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from tenants import actions
from tenants.admin_base import Introduced, TenantAdmin, member_of
from tenants.models import Site


class SiteForm(forms.ModelForm[Site]):
    def clean_slug(self) -> str:
        slug = self.cleaned_data["slug"]
        if Site.objects.filter(slug=slug).exists():
            raise forms.ValidationError(
                _("A site called “%(slug)s” already exists.") % {"slug": slug}
            )
        return slug


@admin.register(Site)
class SiteAdmin(Introduced, TenantAdmin):
    introduction = _(
        "A site is a brand, shop or product line with its own conversations and documents. "
        "Members and keys can be limited to some sites."
    )
    add_label = _("Add a site")
    allowed = frozenset({"view", "add", "change"})
    form = SiteForm
    fields = list_display = ["name", "slug"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        return member_of(request).sites()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and member_of(request).site_ids is None

    def get_readonly_fields(self, request: HttpRequest, obj: Site | None = None) -> list[str]:
        return ["slug"] if obj else []  # programs name the site by it

    def save_model(self, request: HttpRequest, obj: Site, form: Any, change: bool) -> None:
        member = member_of(request)
        if change:
            actions.rename_site(obj, obj.name, actor=member.actor)
        else:
            obj.pk = actions.create_site(
                member.organization, slug=obj.slug, name=obj.name, actor=member.actor
            ).pk
