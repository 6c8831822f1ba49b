"""An article as an admin edits it in a page."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from retrieval import actions
from retrieval.extraction.decoding import decode
from retrieval.models import Document, Revision
from tenants.errors import Conflict, NotFound
from tenants.lib.storage import on_disk
from tenants.models import Grant

MAX_TEXT_LENGTH = 100_000
TEXT_SUFFIXES = (".md", ".markdown", ".txt")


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
        newest = _newest_revision(document)
        if newest is None:
            return None
        is_text = newest.filename.lower().endswith(TEXT_SUFFIXES)
        if is_text and newest.size > 4 * MAX_TEXT_LENGTH:
            return None
        text = _source_of(newest) if is_text else newest.text
        if not 0 < len(text) <= MAX_TEXT_LENGTH:
            return None
        place = document.classification, document.site_id, document.pk, newest.pk
        return cls(document.title, text, *place, from_file="" if is_text else newest.filename)


def publish(grant: Grant, article: Article) -> Document:
    """Inside the caller's transaction."""
    upload = actions.Upload.of_text(article.title, article.text)
    audience = {"classification": article.classification, "site_id": article.site_id}
    if article.document_id is None:
        return actions.put_document_as(grant, upload, **audience)
    documents = Document.objects.visible_to(grant).select_for_update()
    document = documents.filter(id=article.document_id).first()
    if document is None:
        raise NotFound
    newest = _newest_revision(document)
    if newest and newest.pk != article.revision_id:
        message = _("Someone changed this article while you were editing. Reload to see it.")
        raise Conflict("stale_article", message)
    return actions.rewrite_document(grant, document.pk, upload, is_published=True, **audience)


def _source_of(revision: Revision) -> str:
    with on_disk(str(revision.file.name)) as path:
        return decode(path)


def _newest_revision(document: Document) -> Revision | None:
    return document.revisions.defer("text").order_by("-id").first()
