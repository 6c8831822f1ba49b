import hashlib
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from django.core.files.base import ContentFile, File
from django.db import transaction
from django.utils import timezone

from audit.trail import Actor, apply_changes, record
from retrieval import access
from retrieval.extraction import ExtractionError, check_upload
from retrieval.file_search import copies
from retrieval.models import MAX_TITLE_LENGTH, Document, Revision, Status
from retrieval.questions.storing import check_questions, set_questions
from retrieval.revisions import retire, wake_worker
from tenants.errors import NotFound, Refused, TooLarge
from tenants.lib.text import storable
from tenants.models import Grant, Organization
from tenants.postgres.locks import lock

AUDIENCE_FIELDS = {"classification", "site_id", "is_published"}


@dataclass(frozen=True)
class Upload:
    file: File[bytes]
    title: str = ""
    external_id: str = ""
    field: str = "file"  # what a refusal points at
    edited_text: str = ""  # takes the place of what is read from the file

    @classmethod
    def of_text(cls, title: str, text: str, external_id: str = "") -> "Upload":
        # The byte order mark leaves the reader nothing to guess about the encoding.
        file = ContentFile(text.encode("utf-8-sig"), name="text.md")
        return cls(file, title, external_id, "text")

    @property
    def filename(self) -> str:
        return storable(PurePath(self.file.name or "").name)[-255:]

    def check(self) -> None:
        try:
            check_upload(self.filename, self.file.size)
        except ExtractionError as error:
            refusal = TooLarge if error.problem.code == "too_large" else Refused
            raise refusal(error.problem.code, error.problem.message, self.field) from error


def put_document_as(
    grant: Grant, upload: Upload, *, questions: list[str] | None = None, **audience: Any
) -> Document:
    """As `put_document`, within what this member or key may see."""
    with transaction.atomic():
        existing = _lock_by_external_id(grant.organization_id, upload.external_id)
        if existing:
            access.check_may_change(grant, existing)
        planned = existing or Document()
        apply_changes(planned, audience)
        access.check_may_give(grant, planned)
        if questions is not None:
            check_questions(planned, questions, grant.organization_id)  # before a file is stored
        document = put_document(grant.organization, upload, actor=grant.actor, **audience)
        if questions is not None:
            set_questions(document, questions, grant.actor)
        return document


@transaction.atomic
def put_document(
    organization: Organization, upload: Upload, *, actor: Actor, **audience: Any
) -> Document:
    """Adds a document, or replaces the one that has the upload's external id.

    `audience` may hold any of AUDIENCE_FIELDS; a replacement keeps those left out.
    """
    upload.check()
    existing = _lock_by_external_id(organization.pk, upload.external_id)
    document = existing or Document(organization=organization, external_id=upload.external_id)
    return _put(document, upload, audience, actor)


@transaction.atomic
def change_document(
    grant: Grant, document_id: int, values: dict[str, Any], file: File[bytes] | None = None
) -> Document:
    """Changes any of `title`, `questions` and AUDIENCE_FIELDS and, given a file, the content."""
    document = access.lock_for_change(grant, document_id)
    audience = {name: values[name] for name in AUDIENCE_FIELDS & values.keys()}
    access.check_may_move(grant, document, audience)
    if "questions" in values:
        set_questions(document, values["questions"], grant.actor)
    title = values.get("title", document.title)
    if file:
        upload = Upload(file, title if title != document.title else "")
        upload.check()
        return _put(document, upload, audience, grant.actor)
    _change_audience(document, audience, grant.actor)
    if title != document.title:
        _rename(document, title, grant.actor)
    return document


@transaction.atomic
def rewrite_document(grant: Grant, document_id: int, upload: Upload, **audience: Any) -> Document:
    """Replaces the title and the content. An unpublished text is never served again meanwhile."""
    document = access.lock_for_change(grant, document_id)
    access.check_may_move(grant, document, audience)
    upload.check()
    return _put(document, upload, audience, grant.actor)


@transaction.atomic
def amend_document(
    grant: Grant, document_id: int, title: str, text: str, **audience: Any
) -> Document:
    """Corrects the text that was read from its file, and keeps the file and its structure."""
    newest = access.lock_for_change(grant, document_id).newest_revision()
    if newest is None:
        raise NotFound
    with newest.file.open("rb") as stored:
        upload = Upload(File(stored.file, newest.filename), title, edited_text=text)
        return rewrite_document(grant, document_id, upload, **audience)


@transaction.atomic
def delete_document(grant: Grant, document_id: int) -> None:
    document = access.lock_for_change(grant, document_id)
    record("document.deleted", document, actor=grant.actor)
    retire(document.revisions.all())
    copies.withdraw(document)
    document.delete()


def _put(document: Document, upload: Upload, audience: dict[str, Any], actor: Actor) -> Document:
    is_new = document.pk is None
    newest = None if is_new else document.newest_revision()
    upload = _with_correction(upload, newest)
    digest = _digest(upload)
    is_same_text = newest and newest.digest == digest and upload.title in ("", document.title)
    awaits_ocr = any(warning["code"] == "pages_await_ocr" for warning in document.warnings)
    if is_same_text and document.status != Status.FAILED and not awaits_ocr:
        _change_audience(document, audience, actor)
        return document

    at_once, waiting = _split_audience(document, audience, newest, digest)
    changes = apply_changes(document, at_once)
    if upload.title:
        document.title, document.title_was_given = upload.title, True
    elif is_new:
        document.title = PurePath(upload.filename).stem[:MAX_TITLE_LENGTH]
    document.status, document.problem = Status.PROCESSING, None
    if changes and not is_new:
        copies.refresh(document)
    document.save()
    retire(document.revisions.exclude(id=document.live_id or 0))
    _add_revision(document, upload, digest, waiting)
    details = {**changes, "once_ready": waiting} if waiting else changes
    record("document.added" if is_new else "document.replaced", document, actor=actor, **details)
    return document


def _change_audience(document: Document, audience: dict[str, Any], actor: Actor) -> None:
    if newest := document.newest_revision():
        audience, waiting = _split_audience(document, audience, newest, newest.digest)
        if waiting != newest.audience:
            Revision.objects.filter(id=newest.pk).update(audience=waiting)
            record("document.changed", document, actor=actor, changes={}, once_ready=waiting)
    if changes := apply_changes(document, audience):
        record("document.changed", document, actor=actor, changes=changes)
        if not document.is_published:
            copies.settle(document)  # it may have been waiting for its upload to Google
        copies.refresh(document)
        document.save()


def _split_audience(
    document: Document, wanted: dict[str, Any], newest: Revision | None, digest: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """What holds at once, and what waits until the text with this digest is live.

    The live text was written for its own readers, so a replacement gives it no new ones.
    """
    if newest and newest.digest == digest:  # readers who were waiting, waited for that text alone
        wanted = newest.audience | wanted
    if not Revision.objects.filter(id=document.live_id or 0).exclude(digest=digest).exists():
        return wanted, {}
    waiting = {
        name: value
        for name, value in wanted.items()
        if access.widens(name, getattr(document, name), value)
    }
    return {name: value for name, value in wanted.items() if name not in waiting}, waiting


def _rename(document: Document, title: str, actor: Actor) -> None:
    """The title is indexed with every passage, so the stored file is read again."""
    newest = document.newest_revision()
    if newest is None:
        document.title, document.title_was_given = title, True
        document.save()
        record("document.renamed", document, actor=actor)
        return
    with newest.file.open("rb") as stored:
        _put(document, Upload(File(stored.file, newest.filename), title), {}, actor)


def _add_revision(
    document: Document, upload: Upload, digest: str, audience: dict[str, Any]
) -> None:
    revision = Revision(
        organization_id=document.organization_id,
        document=document,
        filename=upload.filename,
        size=upload.file.size,
        edited_text=upload.edited_text,
        digest=digest,
        audience=audience,
        work_due_at=timezone.now(),
    )
    revision.file.save("upload", upload.file)
    wake_worker()


def _with_correction(upload: Upload, newest: Revision | None) -> Upload:
    """The same file again, as from a nightly import, must not bring a corrected fault back."""
    if upload.edited_text or newest is None or not newest.edited_text:
        return upload
    corrected = replace(upload, edited_text=newest.edited_text)
    return corrected if _digest(corrected) == newest.digest else upload


def _digest(upload: Upload) -> str:
    digest = hashlib.sha256()
    for part in upload.file.chunks():
        digest.update(part)
    digest.update(upload.edited_text.encode())
    return digest.hexdigest()


def _lock_by_external_id(organization_id: int, external_id: str) -> Document | None:
    if not external_id:
        return None
    lock(f"document:{organization_id}:{external_id}")  # also when there is no row to lock yet
    same = Document.objects.filter(organization_id=organization_id, external_id=external_id)
    return same.select_for_update().first()
