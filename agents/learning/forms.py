from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from agents.learning.articles import MAX_TEXT_LENGTH, Article
from retrieval.models import MAX_TITLE_LENGTH
from tenants.api.fields import LARGEST_ID
from tenants.models import Grant


def id_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(
        min_value=1, max_value=LARGEST_ID, widget=forms.HiddenInput, **options
    )


class LongText(forms.CharField):
    def to_python(self, value: Any) -> str:
        # A browser counts a line break as one character, and sends two.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ArticleForm(forms.Form):
    title = forms.CharField(label=_("title"), max_length=MAX_TITLE_LENGTH)
    text = LongText(
        label=_("text"), max_length=MAX_TEXT_LENGTH, widget=forms.Textarea({"rows": 10})
    )
    classification = forms.ChoiceField(label=_("classification"))
    site_id = forms.TypedChoiceField(label=_("site"), coerce=int, empty_value=None)
    document_id = id_field(required=False)
    revision_id = id_field(required=False)

    def __init__(
        self, grant: Grant, data: Any = None, *, article: Article | None = None, **options: Any
    ) -> None:
        super().__init__(data, initial=asdict(article) if article else None, **options)
        fields: Any = self.fields
        fields["classification"].choices = grant.classification_choices()
        every_site = [("", _("Every site"))] if grant.site_ids is None else []
        fields["site_id"].choices = [
            *every_site,
            *((s.pk, s) for s in grant.sites().order_by("id")),
        ]
        fields["site_id"].required = not every_site

    @property
    def article(self) -> Article:
        return Article(**{name: self.cleaned_data[name] for name in ArticleForm.base_fields})


class GapArticleForm(ArticleForm):
    replacing = id_field(required=False)
