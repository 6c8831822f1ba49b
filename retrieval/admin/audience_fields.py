from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from tenants.models import Member


def limit_audience(form: forms.BaseForm, member: Member) -> None:
    """Its `site` and `classification` offer only what this member may give."""
    site: Any = form.fields["site"]
    site.queryset, site.required = member.sites(), member.site_ids is not None
    site.empty_label = None if site.required else _("Every site")
    classification: Any = form.fields["classification"]
    classification.choices = member.classification_choices()
