"""A document's text as an admin edits it, and the earlier texts that are kept."""

from django.db.models import QuerySet

from retrieval.extraction import ExtractionError
from retrieval.extraction.decoding import decode
from retrieval.models import Document, Revision, Version
from tenants.lib.storage import on_disk
from tenants.lib.text import storable
from tenants.models import Grant

TEXT_FILENAME = "text.md"  # of a document that was given as text
MARKDOWN_SUFFIXES = (".md", ".markdown")
TEXT_SUFFIXES = (*MARKDOWN_SUFFIXES, ".txt")
# In characters: what a page's editor takes, and what is kept as a version.
LONGEST_EDITED = 100_000
LONGEST_KEPT = 1_000_000
VERSIONS_KEPT = 50
MOST_BYTES_A_CHARACTER = 4


def is_text_file(revision: Revision) -> bool:
    return revision.filename.lower().endswith(TEXT_SUFFIXES)


def editable_text(revision: Revision, longest: int) -> str:
    """A text file as it was written, or what was read from any other. Empty if it is too long."""
    if revision.edited_text or not is_text_file(revision):
        text = revision.edited_text or revision.text
    elif revision.size > MOST_BYTES_A_CHARACTER * longest:
        return ""
    else:
        try:
            with on_disk(str(revision.file.name)) as path:
                text = storable(decode(path))
        except (FileNotFoundError, ExtractionError):
            text = revision.text
    return text if len(text) <= longest else ""


def keep_version(document: Document, replaced: Revision) -> None:
    """Before the locked document's title and readers change."""
    text = editable_text(replaced, LONGEST_KEPT)
    newest_first = document.versions.order_by("-id")
    # After a replacement that failed, the same text is replaced a second time.
    if not text or newest_first.values_list("text", flat=True).first() == text:
        return
    document.versions.create(
        organization_id=document.organization_id,
        title=document.title,
        text=text,
        classification=document.classification,
        site_id=document.site_id,
    )
    document.versions.filter(id__in=newest_first.values("id")[VERSIONS_KEPT:]).delete()


def versions_of(grant: Grant, document: Document) -> QuerySet[Version]:
    """For a document that the grant sees."""
    return Version.objects.visible_to(grant).filter(document=document).order_by("-id")
