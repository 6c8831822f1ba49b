"""A revision is read, indexed and published in short steps, each a transaction of its own.

So documents take turns, and a killed worker loses one step at most.
"""

import hashlib
from bisect import bisect
from dataclasses import asdict
from datetime import timedelta
from itertools import islice

from django.core.files.storage import default_storage
from django.utils import timezone

from audit.trail import SYSTEM, record
from retrieval.chunking import indexed_text, split_passages
from retrieval.encoders.choice import Embedder, embedder_named
from retrieval.extraction import ExtractionError, extract_in_steps
from retrieval.extraction.scans import waiting
from retrieval.file_search import copies
from retrieval.ingestion import indexing
from retrieval.ingestion.amending import amend
from retrieval.models import MAX_TITLE_LENGTH, Chunk, Document, Embedding, Revision, Status
from retrieval.revisions import fail, lock_document_of, retire, widen_audience
from retrieval.sanitizing import would_redact
from tenants.lib.disk import readers_lack_room
from tenants.lib.storage import DiskFull, StorageUnavailable, on_disk
from tenants.models import Organization
from tenants.postgres.locks import lock, try_lock

# Reading a file cannot be cut into steps. So that a thread is always free for small ones, the files
# above each of these sizes are read one at a time.
SIZE_CLASS_BYTES = (256 * 1024, 5 * 1024 * 1024)
# Scanned pages are the exception: a few are recognised in each step.
SCANS_AT_ONCE = 2
# Passages looked at in a step. Those that a replacement left unchanged cost almost nothing.
STEP_PASSAGES = 200
STORAGE_RETRY = timedelta(seconds=15)


def advance(revision: Revision) -> bool:
    """Does the revision's next step. False if it must wait its turn."""
    try:
        return _step(revision)
    except StorageUnavailable:  # no fault of the document's, so it waits however long that lasts
        unfinished = Revision.objects.filter(id=revision.pk)
        unfinished.update(work_due_at=timezone.now() + STORAGE_RETRY)
        return False


def _step(revision: Revision) -> bool:
    if revision.document is None:
        _purge(revision)
    elif revision.passage_count is None:
        if not _may_read(revision):
            return False
        _read(revision, revision.document)
    elif revision.indexed_count < revision.passage_count:
        _index(revision, revision.document)
    else:
        _publish(revision)
    return True


def _may_read(revision: Revision) -> bool:
    if waiting(revision.scans):
        return any(try_lock(f"scanning:{turn}") for turn in range(SCANS_AT_ONCE))
    size_class = bisect(SIZE_CLASS_BYTES, revision.size)
    return not size_class or try_lock(f"reading:{size_class}")


def _read(revision: Revision, document: Document) -> None:
    language = Organization.objects.get(id=revision.organization_id).language
    try:
        with on_disk(str(revision.file.name)) as path:
            extraction = extract_in_steps(path, revision.filename, revision.scans, language)
    except ExtractionError as error:
        if readers_lack_room():
            raise DiskFull from error
        fail(revision, asdict(error.problem))
        return
    if extraction is None:
        Revision.objects.filter(id=revision.pk, document=document).update(scans=revision.scans)
        return
    if revision.edited_text:
        extraction = amend(extraction, revision.edited_text)
    own_title = "" if document.title_was_given else extraction.title[:MAX_TITLE_LENGTH]
    title = own_title or document.title
    chunks = (
        Chunk(
            organization_id=revision.organization_id,
            revision=revision,
            position=position,
            digest=hashlib.sha256(indexed_text(title, passage.text).encode()).hexdigest()[:32],
            **asdict(passage),
        )
        for position, passage in enumerate(split_passages(extraction.blocks))
    )
    count, was_redacted = 0, would_redact(title)
    while batch := Chunk.objects.bulk_create(islice(chunks, 1000)):
        count += len(batch)
        was_redacted = was_redacted or any(would_redact(chunk.text) for chunk in batch)
    if not count:
        fail(revision, {"code": "empty", "params": {}})
        return
    Revision.objects.filter(id=revision.pk, document=document).update(
        title=title,
        text=extraction.text,
        warnings=[asdict(warning) for warning in extraction.warnings],
        was_redacted=was_redacted,
        passage_count=count,
        scans={},
    )


def _index(revision: Revision, document: Document) -> None:
    embedder = _current_embedder(revision)
    ahead = revision.chunks.filter(position__gte=revision.indexed_count).order_by("position")
    chunks = list(ahead[:STEP_PASSAGES])
    unchanged = Embedding.objects.filter(
        model=embedder.name,
        chunk__revision_id=document.live_id or 0,
        chunk__digest__in=[chunk.digest for chunk in chunks],
    )
    known = dict(unchanged.values_list("chunk__digest", "vector"))
    kept: list[Chunk] = []
    new: list[Chunk] = []
    for chunk in chunks:
        (kept if chunk.digest in known else new).append(chunk)
        if len(new) == indexing.EMBEDDING_BATCH:
            break
    indexing.store_vectors(revision, kept, [known[chunk.digest] for chunk in kept], embedder)
    indexing.add_vectors(revision, new, embedder)
    indexing.add_postings(revision, kept + new)
    revision.indexed_count += len(kept) + len(new)
    revision.failures = 0
    revision.save(update_fields=["indexed_count", "failures"])


def _publish(revision: Revision) -> None:
    # `reindex` may have changed the model since the first passage, and must not do so now.
    lock(f"embedding model:{revision.organization_id}", shared=True)
    embedder = _current_embedder(revision)
    sum(indexing.fill_vectors(revision, embedder))
    document = lock_document_of(revision)
    if document is None:
        return
    retire(document.revisions.exclude(id=revision.pk))
    document.live, document.status = revision, Status.READY
    widen_audience(document, revision)
    document.embedding_model = embedder.name
    for name in ("title", "passage_count", "warnings", "was_redacted"):
        setattr(document, name, getattr(revision, name))
    revision.work_due_at = None
    revision.save(update_fields=["work_due_at"])
    copies.refresh(document)
    document.save()
    record("document.published", document, actor=SYSTEM, passages=revision.passage_count)


def _purge(revision: Revision) -> None:
    if chunk_ids := list(revision.chunks.values_list("id", flat=True)[:STEP_PASSAGES]):
        Chunk.objects.filter(id__in=chunk_ids).delete()
    if len(chunk_ids) < STEP_PASSAGES:
        default_storage.delete(str(revision.file.name))
        revision.delete()


def _current_embedder(revision: Revision) -> Embedder:
    return embedder_named(Organization.objects.get(id=revision.organization_id).embedding_model)
