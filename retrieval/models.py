import uuid
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import OpClass
from django.db import models
from django.db.models import Q
from django.db.models.functions import Cast, Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pgvector.django import HnswIndex, VectorField

from retrieval.problems import describe
from tenants.models import Classification, Grant, Site, TenantModel

MAX_TITLE_LENGTH = 300
MAX_QUESTION_LENGTH = 300
QUESTIONS_PER_DOCUMENT = 100
QUESTIONS_PER_ORGANIZATION = 20_000  # each search reads them
# An index needs a fixed size. Vectors of any other size are scanned exactly.
INDEXED_DIMENSIONS = (384, 768, 1024)


class Status(models.TextChoices):
    PROCESSING = "processing", _("Processing")
    READY = "ready", _("Ready")
    FAILED = "failed", _("Failed")


class DocumentQuerySet(models.QuerySet["Document"]):
    def visible_to(self, grant: Grant) -> Self:
        visible = self.filter(
            organization_id=grant.organization_id, classification__in=grant.classifications
        )
        if grant.site_ids is None:
            return visible
        return visible.filter(Q(site=None) | Q(site__in=grant.site_ids))

    def quotable_on(self, site: int | models.OuterRef) -> Self:
        """What the agent may answer that site's customers from."""
        return self.filter(
            Q(site=None) | Q(site=site),
            is_published=True,
            live__isnull=False,
            organization__agent_classifications__contains=[models.F("classification")],
        )


class Document(TenantModel):
    """Who may see a text, and which revision of it search reads. Changing either is one row."""

    title = models.CharField(_("title"), max_length=MAX_TITLE_LENGTH)
    # Otherwise the title is the file's own, or its name, and follows a replacement.
    title_was_given = models.BooleanField(default=False)
    external_id = models.CharField(_("external id"), max_length=255, blank=True)
    classification = models.CharField(
        _("classification"),
        max_length=12,
        choices=Classification,
        default=Classification.PUBLIC.value,
    )
    site = models.ForeignKey(
        Site,
        models.CASCADE,
        null=True,
        blank=True,
        verbose_name=_("site"),
        help_text=_("Leave it empty for every site."),
    )
    # Unpublished, it keeps its text and passages, and no search reads them.
    is_published = models.BooleanField(_("published"), default=True, db_default=True)
    status = models.CharField(
        _("status"), max_length=10, choices=Status, default=Status.PROCESSING.value
    )
    problem = models.JSONField(null=True)
    # Other ways in which customers ask for it. Nothing is derived from them and stored.
    questions = ArrayField(
        models.TextField(),
        verbose_name=_("Other ways of asking"),
        default=list,
        db_default=[],
        blank=True,
    )

    live = models.OneToOneField("Revision", models.SET_NULL, null=True, related_name="+")
    # These describe the live revision.
    passage_count = models.PositiveIntegerField(_("passages"), default=0)
    embedding_model = models.CharField(max_length=200, blank=True)
    warnings = models.JSONField(default=list)
    was_redacted = models.BooleanField(default=False)

    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(_("updated"), auto_now=True)

    objects = DocumentQuerySet.as_manager()

    class Meta:
        verbose_name = _("document")
        verbose_name_plural = _("documents")
        indexes = [
            models.Index(
                fields=["organization"], condition=~Q(questions=[]), name="documents_with_questions"
            )
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["organization", "external_id"],
                condition=~Q(external_id=""),
                name="one_document_per_external_id",
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def error(self) -> str | None:
        return describe(self.problem) if self.problem else None

    @property
    def warning_messages(self) -> list[str]:
        return [describe(warning) for warning in self.warnings]

    @property
    def text(self) -> str:
        return self.live.text if self.live else ""

    def newest_revision(self) -> "Revision | None":
        """The live one, or a replacement that is still being read."""
        return self.revisions.defer("text").order_by("-id").first()


def _stored_name(revision: "Revision", filename: str) -> str:
    return f"{revision.organization_id}/documents/{uuid.uuid4().hex}"


class Revision(TenantModel):
    """One upload of a document. With no document it is retired, and waits to be purged."""

    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="revisions")
    file = models.FileField(upload_to=_stored_name)
    filename = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    # An admin's correction of the text that is read from the file. The digest covers both.
    edited_text = models.TextField(blank=True, default="", db_default="")
    digest = models.CharField(max_length=64)
    # The document's wider classification, site or publication, which waits until this is live.
    audience = models.JSONField(default=dict, db_default={})

    title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)
    text = models.TextField(blank=True)
    warnings = models.JSONField(default=list)
    was_redacted = models.BooleanField(default=False)
    # The pages that OCR has read so far. Emptied once the file has been read.
    scans = models.JSONField(default=dict, db_default={})
    passage_count = models.PositiveIntegerField(null=True)  # null until the file has been read
    indexed_count = models.PositiveIntegerField(default=0)

    # When the background worker next has something to do here; null when it has not.
    work_due_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(
                fields=["work_due_at"], condition=Q(work_due_at__isnull=False), name="revisions_due"
            )
        ]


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
