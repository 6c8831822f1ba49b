"""An article as an admin edits it in a page."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from retrieval import actions
from retrieval.articles.versions import LONGEST_EDITED, editable_text, is_text_file
from retrieval.models import Document
from tenants.errors import Conflict, NotFound
from tenants.models import Grant


@dataclass(frozen=True)
class Article:
    title: str
    text: str
    classification: str
    site_id: int | None
    # The document that it replaces, and the revision that the admin was looking at.
    document_id: int | None = None
    revision_id: int | None = None
    # The PDF, spreadsheet or the like whose extracted text this is.
    from_file: str = ""

    @classmethod
    def of(cls, document: Document) -> "Article | None":
        """None if there is no text yet, or too much of it for a page."""
        newest = document.newest_revision()
        if newest is None:
            return None
        if not (text := editable_text(newest, LONGEST_EDITED)):
            return None
        place = document.classification, document.site_id, document.pk, newest.pk
        return cls(
            document.title, text, *place, from_file="" if is_text_file(newest) else newest.filename
        )


def publish(grant: Grant, article: Article) -> Document:
    """Inside the caller's transaction."""
    upload = actions.Upload.of_text(article.title, article.text)
    audience: dict[str, Any] = {
        "classification": article.classification,
        "site_id": article.site_id,
    }
    if article.document_id is None:
        return actions.put_document_as(grant, upload, **audience)
    documents = Document.objects.visible_to(grant).select_for_update()
    document = documents.filter(id=article.document_id).first()
    if document is None:
        raise NotFound
    newest, present = document.newest_revision(), Article.of(document)
    if newest and (present is None or newest.pk != article.revision_id):
        message = _("Someone changed this article while you were editing. Reload to see it.")
        raise Conflict("stale_article", message)
    values = {"title": article.title, "text": article.text, "is_published": True, **audience}
    return actions.change_document(grant, document.pk, values)
