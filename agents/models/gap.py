from typing import Self

from django.db import models
from django.db.models import Count, Exists, F, Max, OuterRef, Q
from django.utils.translation import gettext_lazy as _
from pgvector.django import VectorField

from agents.models.case import Case
from inbox.models import Conversation, Message
from retrieval.models import Document
from tenants.models import Grant, Site, TenantModel


class GapState(models.TextChoices):
    WATCHED = "watched"  # it has only picks among choices, too few to show
    OPEN = "open"
    CHECKING = "checking"  # it has an article, and the agent is yet to be asked
    FAILING = "failing"  # the agent was asked, and did not answer from the article
    CLOSED = "closed"
    DISMISSED = "dismissed"


AWAITS_A_PASS = (GapState.CHECKING, GapState.FAILING)


class GapQuerySet(models.QuerySet["Gap"]):
    def visible_to(self, grant: Grant) -> Self:
        gaps = self.filter(organization_id=grant.organization_id).exclude(state=GapState.WATCHED)
        return (gaps if grant.site_ids is None else gaps.filter(site__in=grant.site_ids)).counted()

    def counted(self) -> Self:
        """Those with a question left. `customers` counts from the time that it last closed."""
        since_closing = Q(closed_at=None) | Q(questions__asked_at__gt=F("closed_at"))
        asker = "questions__conversation__contact"
        articles = Document.objects.quotable_on(OuterRef("site"))
        return self.filter(
            questions__isnull=False, questions__conversation__archived_at=None
        ).annotate(
            customers=Count(asker, distinct=True, filter=since_closing),
            customers_ever=Count(asker, distinct=True),
            wrong_answers=Count("questions", filter=Q(questions__was_answered_wrongly=True)),
            misses=Count("questions", filter=Q(questions__picked=None)),
            last_asked_at=Max("questions__asked_at"),
            is_quotable=Exists(articles.filter(id=OuterRef("article"))),
        )

    def to_fill(self) -> Self:
        """Most asked first. A closed gap is back when its question is, or its article goes."""
        unsettled = Q(state__in=[GapState.OPEN, *AWAITS_A_PASS])
        came_back = Q(state=GapState.CLOSED) & (Q(customers__gt=0) | Q(is_quotable=False))
        return self.filter(unsettled | came_back).order_by("-customers", "-last_asked_at", "id")

    def closed(self) -> Self:
        holds = Q(state=GapState.CLOSED, customers=0, is_quotable=True)
        return self.filter(holds).order_by("-closed_at", "id")

    def dismissed(self) -> Self:
        return self.filter(state=GapState.DISMISSED).order_by("-customers", "id")


class Gap(TenantModel):
    """Questions of one site that mean the same.

    It holds no words and no vector: its title and draft are made from its questions when shown,
    so erasing a conversation leaves nothing of it here.
    """

    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    state = models.CharField(max_length=9, choices=GapState, default=GapState.OPEN.value)
    article = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")
    case = models.OneToOneField(Case, models.SET_NULL, null=True, related_name="+")
    # When the agent was last asked. A later change to the article calls for another check.
    checked_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    objects = GapQuerySet.as_manager()

    class Meta:
        verbose_name = _("knowledge gap")
        verbose_name_plural = _("knowledge gaps")
        indexes = [
            models.Index(
                fields=["organization"], condition=Q(state__in=AWAITS_A_PASS), name="gaps_to_check"
            )
        ]

    def __str__(self) -> str:
        return _("Gap %(id)s") % {"id": self.pk}


class QuestionQuerySet(models.QuerySet["Question"]):
    def current(self) -> Self:
        return self.filter(conversation__archived_at=None)

    def visible_to(self, grant: Grant) -> Self:
        return self.filter(conversation__in=Conversation.objects.visible_to(grant))


class Question(TenantModel):
    """One time that the agent had no answer, was unsure, or gave a wrong one."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="questions")
    # The wrong answer, the handoff's activity line, or the customer's message of an offer or pick.
    message = models.OneToOneField(Message, models.CASCADE, related_name="+")
    was_answered_wrongly = models.BooleanField(default=False)
    # It is deleted when the customer picks a choice or says that none fits.
    was_offered_choices = models.BooleanField(default=False, db_default=False)
    picked = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    # The document that took in its words, to be looked at when its customer is erased.
    article = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")
    # The last customer message that the agent had read.
    through = models.BigIntegerField()
    asked_at = models.DateTimeField()
    # A source that was corrected before the question had a gap to check it for.
    corrected = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")

    # When a worker should next try to fill in the rest; null once one has.
    work_due_at = models.DateTimeField(null=True)
    text = models.TextField(blank=True)
    embedding_model = models.CharField(max_length=200, blank=True)
    vector = VectorField(null=True)
    gap = models.ForeignKey(Gap, models.SET_NULL, null=True, related_name="questions")

    objects = QuestionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["work_due_at"], condition=Q(work_due_at__isnull=False), name="questions_due"
            )
        ]
