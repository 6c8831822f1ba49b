from collections.abc import Iterator

from django.db import IntegrityError, transaction

from audit.trail import SYSTEM, apply_changes, record
from retrieval.encoders.choice import Embedder
from retrieval.encoders.patient import PatientEmbedder
from retrieval.ingestion.indexing import fill_vectors
from retrieval.models import Document, Embedding, Revision
from tenants.models import Organization
from tenants.postgres.locks import lock


def reindex(organization: Organization, embedder: Embedder) -> Iterator[int]:
    """Adds the new vectors beside the old, and then switches. Yields the passages of each batch."""
    embedder = PatientEmbedder(embedder)
    embedder.embed_query("a model that does not work must fail before anything changes")
    for revision in _live_revisions(organization):
        try:
            yield from fill_vectors(revision, embedder)
        except IntegrityError:
            continue  # deleted meanwhile
    with transaction.atomic():
        lock(f"embedding model:{organization.pk}")
        for revision in _live_revisions(organization):  # published meanwhile
            sum(fill_vectors(revision, embedder))
        changes = apply_changes(organization, {"embedding_model": embedder.name})
        organization.save(update_fields=["embedding_model"])
        Document.objects.filter(organization=organization).update(embedding_model=embedder.name)
        record("knowledge.reindexed", organization, actor=SYSTEM, changes=changes)
    Embedding.objects.filter(organization=organization).exclude(model=embedder.name).delete()


def _live_revisions(organization: Organization) -> list[Revision]:
    live = Document.objects.filter(organization=organization).values("live")
    return list(Revision.objects.filter(id__in=live).defer("text"))
