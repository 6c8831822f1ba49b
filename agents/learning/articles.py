"""An article as an admin edits it in a page."""

from dataclasses import dataclass, replace
from typing import Any

from django.core.files.base import ContentFile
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
        newest = document.newest_revision()
        if newest is None:
            return None
        is_text = newest.filename.lower().endswith(TEXT_SUFFIXES)
        if is_text and newest.size > 4 * MAX_TEXT_LENGTH:
            return None
        text = _source_of(newest) if is_text else newest.edited_text or newest.text
        if not 0 < len(text) <= MAX_TEXT_LENGTH:
            return None
        place = document.classification, document.site_id, document.pk, newest.pk
        return cls(document.title, text, *place, from_file="" if is_text else newest.filename)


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
    audience["is_published"] = True
    if present and _as_typed(present.text) == _as_typed(article.text):
        return actions.change_document(grant, document.pk, {"title": article.title, **audience})
    if present and present.from_file:
        title = "" if article.title == document.title else article.title
        return actions.amend_document(grant, document.pk, title, article.text, **audience)
    if newest:  # plain text must not be read as Markdown from now on
        upload = replace(upload, file=ContentFile(upload.file.read(), name=newest.filename))
    return actions.rewrite_document(grant, document.pk, upload, **audience)


def _as_typed(text: str) -> list[str]:
    return text.strip().splitlines()


def _source_of(revision: Revision) -> str:
    with on_disk(str(revision.file.name)) as path:
        return decode(path)
