"""Documents, their uploads and their earlier texts."""

import uuid
from typing import Self, TypeVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from retrieval.problems import describe
from tenants.lib.mail import link_to
from tenants.models import Classification, Grant, Site, TenantModel

MAX_TITLE_LENGTH = 300
MAX_QUESTION_LENGTH = 300
QUESTIONS_PER_DOCUMENT = 100
QUESTIONS_PER_ORGANIZATION = 20_000  # each search reads them
MAX_URL_LENGTH = 2000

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
