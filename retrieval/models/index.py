"""What search reads: passages, their vectors and terms, and Google's copies."""

from django.contrib.postgres.indexes import OpClass
from django.db import models
from django.db.models import Q
from django.db.models.functions import Cast, Now
from pgvector.django import HnswIndex, VectorField

from retrieval.models.documents import Document, Revision
from tenants.models import TenantModel

# An index needs a fixed size. Vectors of any other size are scanned exactly.
INDEXED_DIMENSIONS = (384, 768, 1024)


class Chunk(TenantModel):
    """A passage."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="chunks", db_index=False)
    position = models.PositiveIntegerField()
    text = models.TextField()
    section = models.TextField(blank=True)
    page = models.PositiveIntegerField(null=True)
    # Of the text as it is embedded, so that a replacement can keep the vectors that still hold.
    digest = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint("revision", "position", name="one_chunk_per_place")]
        indexes = [models.Index(fields=["revision", "digest"])]


def _hnsw_index(dimensions: int, *, whole_documents: bool) -> HnswIndex:
    return HnswIndex(
        OpClass(Cast("vector", VectorField(dimensions=dimensions)), name="vector_cosine_ops"),
        name=f"{'document' if whole_documents else 'passage'}_hnsw_{dimensions}",
        condition=Q(dimensions=dimensions, chunk__isnull=whole_documents),
        m=16,
        ef_construction=128,
    )


class Embedding(TenantModel):
    """The vector of a passage or, with no chunk, of a whole revision."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="embeddings")
    chunk = models.ForeignKey(
        Chunk, models.CASCADE, null=True, related_name="embeddings", db_index=False
    )
    model = models.CharField(max_length=200)
    dimensions = models.PositiveSmallIntegerField()
    vector = VectorField()

    class Meta:
        constraints = [models.UniqueConstraint("chunk", "model", name="one_vector_per_model")]
        indexes = [
            _hnsw_index(dimensions, whole_documents=whole)
            for dimensions in INDEXED_DIMENSIONS
            for whole in (False, True)
        ]


class Posting(models.Model):
    """A term's BM25 weight in a passage. Row-level security rules out PostgreSQL's GIN indexes.

    There are dozens for each passage, so only the same-tenant key to the chunk is checked.
    """

    pk = models.CompositePrimaryKey("chunk_id", "term")
    organization = models.ForeignKey(
        "tenants.Organization", models.DO_NOTHING, db_constraint=False, db_index=False
    )
    chunk = models.ForeignKey(Chunk, models.CASCADE, db_constraint=False, db_index=False)
    revision_id = models.BigIntegerField()
    term = models.CharField(max_length=64, db_collation="C")
    weight = models.FloatField()

    class Meta:
        indexes = [
            models.Index(
                fields=["organization", "term", "-weight"],
                include=["chunk", "revision_id"],
                name="postings_by_term",
            )
        ]


class RemoteStore(TenantModel):
    """An organization's store in Google File Search."""

    name = models.CharField(max_length=300)

    class Meta:
        constraints = [models.UniqueConstraint("organization", name="one_store_per_organization")]


class RemoteCopy(TenantModel):
    """A document's text in that store. With no document it waits to be deleted there."""

    document = models.OneToOneField(Document, models.SET_NULL, null=True, related_name="+")
    operation = models.CharField(max_length=500, blank=True)
    sent_at = models.DateTimeField(db_default=Now())  # when the operation began
    name = models.CharField(max_length=500, blank=True)
    work_due_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)
