from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from retrieval.admin.audience_fields import limit_audience
from retrieval.models import Source
from retrieval.sources import actions
from retrieval.sources.addresses import typed_address
from tenants.errors import Refused
from tenants.lib.stale_forms import KeepsOthersChanges
from tenants.models import Member

# The checklist's form sends only the address.
HAVE_DEFAULTS = ("classification", "every_hours", "max_pages")


class SourceForm(KeepsOthersChanges, forms.ModelForm[Source]):
    member: Member

    class Meta:
        help_texts = {
            "url": _(
                "Such as shop.example, or shop.example/help for only a part of it. "
                "The pages under this address are imported, with the PDFs that they link to."
            ),
            "max_pages": _("The pages nearest to the address come first."),
            "is_paused": _("Stops syncing, and keeps the documents."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "url" not in self.fields:  # the page is only shown
            return
        self.fields["url"].widget.attrs |= {"inputmode": "url", "autocapitalize": "none"}
        limit_audience(self, self.member)
        if self.is_bound and self.instance.pk is None:
            self.data = self.data.copy()
            for name in set(HAVE_DEFAULTS) - self.data.keys():
                self.data[name] = getattr(self.instance, name)

    def clean_url(self) -> str:
        try:
            return typed_address(self.cleaned_data["url"])
        except Refused as error:
            raise forms.ValidationError(error.message) from error

    def clean(self) -> dict[str, Any] | None:
        data = super().clean()
        if not self.errors:
            planned = Source(id=self.instance.pk, organization_id=self.member.organization_id)
            planned.url, planned.site = self.cleaned_data["url"], self.cleaned_data["site"]
            try:
                actions.check_is_new(planned)
            except Refused as error:
                self.add_error("url", error.message)
        return data

    def source_values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        site = values.pop("site")
        return values | {"site_id": site and site.pk}
