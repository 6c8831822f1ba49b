import hashlib
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from django.core.files.base import ContentFile, File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from audit.trail import Actor, apply_changes, record
from retrieval import access
from retrieval.articles.versions import (
    LONGEST_KEPT,
    TEXT_FILENAME,
    editable_text,
    is_text_file,
    keep_version,
    versions_of,
)
from retrieval.extraction import ExtractionError, check_upload
from retrieval.file_search import copies
from retrieval.models import MAX_TITLE_LENGTH, Document, Revision, Status
from retrieval.questions.storing import check_questions, set_questions
from retrieval.revisions import retire, wake_worker
from tenants.errors import Refused, TooLarge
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
        file = ContentFile(text.encode("utf-8-sig"), name=TEXT_FILENAME)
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
    grant: Grant,
    upload: Upload,
    *,
    questions: list[str] | None = None,
    in_help_center: bool | None = None,
    **audience: Any,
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
        if in_help_center is not None:
            _choose_for_help_center(document, in_help_center, grant.actor)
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
    """Changes `title`, `text`, `questions`, `in_help_center`, AUDIENCE_FIELDS or the file."""
    document = access.lock_for_change(grant, document_id)
    audience = {name: values[name] for name in AUDIENCE_FIELDS & values.keys()}
    access.check_may_move(grant, document, audience)
    if "questions" in values:
        set_questions(document, values["questions"], grant.actor)
    if "in_help_center" in values:
        _choose_for_help_center(document, values["in_help_center"], grant.actor)
    title = values.get("title", document.title)
    if "text" in values and _is_an_edit(document, values["text"]):
        return _edit(document, title, values["text"], audience, grant.actor)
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
def delete_document(grant: Grant, document_id: int) -> None:
    document = access.lock_for_change(grant, document_id)
    remove_documents(Document.objects.filter(id=document.pk), actor=grant.actor)


@transaction.atomic
def delete_versions(grant: Grant, document_id: int) -> None:
    document = access.lock_for_change(grant, document_id)
    if count := versions_of(grant, document).delete()[0]:
        record("document.versions_deleted", document, actor=grant.actor, count=count)


def put_content(document: Document, upload: Upload, *, actor: Actor) -> Document:
    """Gives a new document, or one that the caller has locked, this content. Its readers stay."""
    return _put(document, upload, {}, actor)


def move_document(document: Document, audience: dict[str, Any], *, actor: Actor) -> None:
    """Changes AUDIENCE_FIELDS of a document that the caller has locked."""
    _change_audience(document, audience, actor)


def remove_documents(documents: QuerySet[Document], *, actor: Actor) -> None:
    """The caller has a transaction, and has checked who asks."""
    locked = list(documents.select_for_update(of=["self"]).order_by("id"))
    for document in locked:
        record("document.deleted", document, actor=actor)
        copies.withdraw(document)
    retire(Revision.objects.filter(document__in=locked))
    Document.objects.filter(id__in=[document.pk for document in locked]).delete()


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

    if newest and newest.digest != digest:
        keep_version(document, newest)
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


def _is_an_edit(document: Document, text: str) -> bool:
    """A browser sends other line ends than a file has."""
    newest = document.newest_revision()
    present = editable_text(newest, LONGEST_KEPT) if newest else ""
    return present.strip().splitlines() != text.strip().splitlines()


def _edit(
    document: Document, title: str, text: str, audience: dict[str, Any], actor: Actor
) -> Document:
    """A text file is replaced. Any other stays, with its structure, and the edit lies over it."""
    newest = document.newest_revision()
    if newest and not is_text_file(newest):
        with newest.file.open("rb") as stored:
            own_title = "" if title == document.title else title
            upload = Upload(File(stored.file, newest.filename), own_title, edited_text=text)
            return _put(document, upload, audience, actor)
    upload = Upload.of_text(title, text)
    if newest:  # plain text must not be read as Markdown from now on
        upload.file.name = newest.filename
    upload.check()
    return _put(document, upload, audience, actor)


def _choose_for_help_center(document: Document, is_chosen: bool, actor: Actor) -> None:
    if changes := apply_changes(document, {"in_help_center": is_chosen}):
        document.save(update_fields=["in_help_center"])
        record("document.changed", document, actor=actor, changes=changes)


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
