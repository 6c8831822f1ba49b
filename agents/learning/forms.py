from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from agents.learning.articles import Article
from retrieval.access import widens
from retrieval.actions import AUDIENCE_FIELDS
from retrieval.articles.versions import LONGEST_EDITED
from retrieval.models import MAX_TITLE_LENGTH, Document
from tenants.api.fields import LARGEST_ID
from tenants.lib.stale_forms import KeepsOthersChanges
from tenants.models import Grant


def id_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(
        min_value=1, max_value=LARGEST_ID, widget=forms.HiddenInput, **options
    )


class LongText(forms.CharField):
    def to_python(self, value: Any) -> str:
        # A browser counts a line break as one character, and sends two.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ArticleForm(KeepsOthersChanges, forms.Form):
    title = forms.CharField(label=_("title"), max_length=MAX_TITLE_LENGTH)
    text = LongText(label=_("text"), max_length=LONGEST_EDITED, widget=forms.Textarea({"rows": 10}))
    classification = forms.ChoiceField(label=_("classification"))
    site_id = forms.TypedChoiceField(label=_("site"), coerce=int, empty_value=None)
    document_id = id_field(required=False)
    revision_id = id_field(required=False)
    is_published = forms.BooleanField(required=False, widget=forms.HiddenInput)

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
        named = str(self["document_id"].value() or "")
        documents = Document.objects.visible_to(grant).values(*AUDIENCE_FIELDS)
        self.audience = documents.filter(id=named[:18]).first() if named.isdecimal() else None
        self.initial = {**self.initial, **(self.audience or {})}

    def merged_fields(self) -> list[forms.BoundField]:
        """`revision_id` guards the title and the text."""
        return [self[name] for name in self.audience or ()]

    def may_take_present_value(self, field: forms.BoundField) -> bool:
        """The text must not reach more readers than the page said, nor be published unawares."""
        if field.name == "is_published":
            return bool(field.initial)
        return not widens(field.name, field.data or None, field.initial)

    def describe_conflict(self, field: forms.BoundField) -> str:
        if field.name == "is_published":
            return gettext("This article was unpublished meanwhile. Send it again to publish it.")
        return super().describe_conflict(field)

    @property
    def article(self) -> Article:
        names = ArticleForm.base_fields.keys() - {"is_published"}  # sending always publishes
        return Article(**{name: self.cleaned_data[name] for name in names})


class GapArticleForm(ArticleForm):
    replacing = id_field(required=False)
