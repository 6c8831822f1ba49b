import uuid
from typing import Self, TypeVar

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import OpClass
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Cast, Now
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from pgvector.django import HnswIndex, VectorField

from retrieval.problems import describe
from tenants.lib.mail import link_to
from tenants.models import Classification, Grant, Site, TenantModel

MAX_TITLE_LENGTH = 300
MAX_QUESTION_LENGTH = 300
QUESTIONS_PER_DOCUMENT = 100
QUESTIONS_PER_ORGANIZATION = 20_000  # each search reads them
MAX_URL_LENGTH = 2000
MAX_SOURCE_PAGES = 5000
MAX_SOURCE_HOURS = 24 * 365
# An index needs a fixed size. Vectors of any other size are scanned exactly.
INDEXED_DIMENSIONS = (384, 768, 1024)

Row = TypeVar("Row", bound=models.Model)


class Status(models.TextChoices):
    PROCESSING = "processing", _("Processing")
    READY = "ready", _("Ready")
    FAILED = "failed", _("Failed")


class AudienceQuerySet(models.QuerySet[Row]):
    """For rows that have a classification and, unless every site shares them, a site."""

    def visible_to(self, grant: Grant) -> Self:
        visible = self.filter(
            organization_id=grant.organization_id, classification__in=grant.classifications
        )
        if grant.site_ids is None:
            return visible
        return visible.filter(Q(site=None) | Q(site__in=grant.site_ids))


class DocumentQuerySet(AudienceQuerySet["Document"]):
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
    # The web page that it was imported from. Whatever links to the document asks `url`.
    source_url = models.CharField(max_length=MAX_URL_LENGTH, blank=True, default="", db_default="")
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
    # An admin's choice. Whether it is shown there is for `Document.is_on_the_web` to say.
    in_help_center = models.BooleanField(
        _("in the help centre"),
        default=False,
        db_default=False,
        help_text=_("Anyone can read it there, as long as it is public and published."),
    )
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
    def url(self) -> str | None:
        """Where it can be read on the web. It is for those who may see the document."""
        return link_to(self.help_path) if self.is_on_the_web else self.source_url or None

    @property
    def is_on_the_web(self) -> bool:
        """In the help centre, as things stand."""
        is_chosen = self.in_help_center and self.classification == Classification.PUBLIC
        is_served = self.is_published and self.live_id is not None
        return is_chosen and is_served and self.organization.help_center_enabled

    @property
    def help_path(self) -> str:
        words = slugify(self.title)[:80].strip("-") or "article"
        return reverse("help_article", args=[self.organization.slug, self.pk, words])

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


class VersionQuerySet(AudienceQuerySet["Version"]):
    pass


class Version(TenantModel):
    """An earlier text of a document. Only those who could read it then, and still can, see it."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="versions")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    text = models.TextField()
    classification = models.CharField(max_length=12, choices=Classification)
    site = models.ForeignKey(Site, models.CASCADE, null=True)
    replaced_at = models.DateTimeField(default=timezone.now)

    objects = VersionQuerySet.as_manager()

    class Meta:
        verbose_name = _("earlier version")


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


class SourceStatus(models.TextChoices):
    SYNCING = "syncing", _("Syncing")
    READY = "ready", _("Ready")
    FAILED = "failed", _("Failed")


class Stage(models.TextChoices):
    """A sync goes through these in order."""

    STARTING = "starting", _("Opening the website")
    READING = "reading", _("Reading pages")
    APPLYING = "applying", _("Applying changes")
    INDEXING = "indexing", _("Preparing the pages for search")


class SourceQuerySet(AudienceQuerySet["Source"]):
    pass


class Source(TenantModel):
    """A website, or a part of one, whose pages are kept as documents."""

    url = models.CharField(_("address"), max_length=MAX_URL_LENGTH)
    every_hours = models.PositiveIntegerField(
        _("hours between syncs"),
        default=24,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_SOURCE_HOURS)],
    )
    max_pages = models.PositiveIntegerField(
        _("page limit"),
        default=500,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_SOURCE_PAGES)],
    )
    # What a new page's document is given.
    classification = models.CharField(
        _("classification"),
        max_length=12,
        choices=Classification,
        default=Classification.PUBLIC.value,
    )
    site = models.ForeignKey(Site, models.CASCADE, null=True, blank=True, verbose_name=_("site"))
    is_paused = models.BooleanField(_("paused"), default=False)

    status = models.CharField(
        _("status"), max_length=10, choices=SourceStatus, default=SourceStatus.SYNCING.value
    )
    problem = models.JSONField(null=True)
    synced_at = models.DateTimeField(null=True)  # when a sync last went through to its end
    # Where `url` led. Pages are imported from under this address.
    root = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    # Since when most pages have been missing, which is at first taken for an outage.
    missing_since = models.DateTimeField(null=True)

    # The present sync, or the last one.
    stage = models.CharField(max_length=10, choices=Stage, blank=True)
    start_url = models.CharField(max_length=MAX_URL_LENGTH, blank=True)  # `url`, as redirected
    robots = models.TextField(null=True)  # noqa: DJ001 (null until it has been fetched)
    requests = models.PositiveIntegerField(default=0)
    failures = models.PositiveSmallIntegerField(default=0)  # requests in a row
    reached_limit = models.BooleanField(default=False)
    is_wanted_again = models.BooleanField(default=False)

    # When its next step or its next sync is due; null while it is paused.
    work_due_at = models.DateTimeField(null=True)
    lease_token = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = SourceQuerySet.as_manager()

    class Meta:
        verbose_name = _("website")
        verbose_name_plural = _("websites")

    def __str__(self) -> str:
        return self.url

    def documents(self) -> DocumentQuerySet:
        return Document.objects.filter(source_page__source=self)


class SourcePageManager(models.Manager["SourcePage"]):
    def get_queryset(self) -> models.QuerySet["SourcePage"]:
        return super().get_queryset().defer("new_content", "links", "new_links")


class SourcePage(TenantModel):
    """An address that a sync has met. Those with no outcome yet are its queue."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="pages", db_index=False)
    url = models.CharField(max_length=MAX_URL_LENGTH)
    is_sitemap = models.BooleanField(default=False)
    document = models.OneToOneField(
        Document, models.SET_NULL, null=True, related_name="source_page"
    )

    # As it was last imported. A digest with no document means that an admin deleted that.
    digest = models.CharField(max_length=64, blank=True)
    title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)
    filename = models.CharField(max_length=255, blank=True)
    links = ArrayField(models.TextField(), default=list)
    # The `etag`, `last_modified` and hash of the `body` of a reply that held that text.
    validators = models.JSONField(default=dict)

    # In the present sync.
    rank = models.PositiveIntegerField(default=0)  # the lowest is read first
    is_linked = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    outcome = models.CharField(max_length=20, blank=True)
    detail = models.CharField(max_length=MAX_URL_LENGTH, blank=True)  # a status or an address
    # What it shows now. A change waits here until the whole website has been seen.
    new_digest = models.CharField(max_length=64, blank=True)
    new_title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)
    new_links = ArrayField(models.TextField(), default=list)
    new_validators = models.JSONField(default=dict)
    new_content = models.BinaryField(null=True)

    objects = SourcePageManager()

    class Meta:
        constraints = [models.UniqueConstraint("source", "url", name="one_page_per_address")]
        indexes = [
            models.Index(fields=["source", "outcome", "rank", "id"], name="source_page_queue")
        ]
