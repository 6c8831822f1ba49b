"""The agent may quote a document that is not public, but no customer is told its title."""

import re
from collections.abc import Container
from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from inbox.models import Citation, Contact, Draft
from tenants.models import Classification

QUOTED = re.compile(r"“([^“”]+)”")


def without_titles(text: str, titles: Container[str]) -> str:
    """Only where one is named as a title, since "Returns" is also a word."""
    return QUOTED.sub(lambda quoted: "“…”" if quoted[1] in titles else quoted[0], text)


def titles_kept_from(contact: Contact) -> set[str]:
    documents = _documents_not_public().filter(organization_id=contact.organization_id)
    cited = Citation.objects.not_public().filter(message__conversation__contact=contact)
    return {*documents.values_list("title", flat=True), *cited.values_list("title", flat=True)}


def title_named_by(draft: Draft, text: str) -> str:
    """A title in the text, which the draft as written or edited may no longer give away."""
    reclassified = draft.citations.not_public().filter(classification=Classification.PUBLIC)
    offered = _documents_not_public().filter(id__in=[each["document_id"] for each in draft.choices])
    titles = [
        *reclassified.values_list("title", flat=True),
        *offered.values_list("title", flat=True),
    ]
    return next((title for title in titles if title in text), "")


def _documents_not_public() -> QuerySet[Any]:
    documents: QuerySet[Any] = apps.get_model("retrieval.Document").objects.all()
    return documents.exclude(classification=Classification.PUBLIC)
