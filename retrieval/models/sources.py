"""Websites, and the pages that a sync has met."""

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from retrieval.models.documents import (
    MAX_TITLE_LENGTH,
    MAX_URL_LENGTH,
    AudienceQuerySet,
    Document,
    DocumentQuerySet,
)
from tenants.models import Classification, Site, TenantModel

MAX_SOURCE_PAGES = 5000
MAX_SOURCE_HOURS = 24 * 365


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
