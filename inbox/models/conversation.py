from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Case, Q, When
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models.choices import HandoffReason as HandoffReason
from inbox.models.choices import Priority as Priority
from inbox.models.contact import Channel, Contact
from inbox.models.rules import ResponseTarget, TargetKind
from tenants.models import Grant, Member, Site, Team, TenantModel

if TYPE_CHECKING:
    from inbox.models.label import Label, Labelling
    from inbox.models.message import Message

MAX_COMMENT_LENGTH = 2000  # of a rating


class Status(models.TextChoices):
    OPEN = "open", _("Open")
    SNOOZED = "snoozed", _("Snoozed")
    RESOLVED = "resolved", _("Resolved")


class Owner(models.TextChoices):
    AI = "ai", _("AI")
    HUMAN = "human", _("Team")


IS_OPEN = Q(status=Status.OPEN)
WITH_THE_TEAM = Q(owner=Owner.HUMAN) | Q(has_draft=True)
IS_WAITING = Q(waiting_since__isnull=False)
IS_QUEUED = IS_OPEN & WITH_THE_TEAM & IS_WAITING & Q(assignee=None)
HAS_DEADLINE = Q(sla_due_at__isnull=False)
_CURRENT = Q(archived_at=None)


def _list_index(name: str, condition: Q, *order: str) -> models.Index:
    """Each list is one range of an index, however many conversations lie outside it."""
    fields = ["organization", *order, "id"]
    return models.Index(
        fields=fields, include=["site"], condition=condition & _CURRENT, name=f"list_{name}"
    )


def _member() -> "models.ForeignKey[Any, Any]":
    # Members are deactivated and never deleted, so nothing looks a conversation up by these.
    return models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+", db_index=False)


def reach_of(grant: Grant) -> Q:
    """The one rule for which conversations a member or a key may know of."""
    reach = Q(organization_id=grant.organization_id)
    if grant.site_ids is not None:
        reach &= Q(site_id__in=grant.site_ids)
    if grant.team_limit is not None:
        # No team has id 0. Given an empty list, Django makes a count null instead of 0.
        reach &= Q(team_id__in=grant.team_limit or [0])
    return reach


@dataclass
class News:
    """What the present action has done that the row will not show. It is forgotten on saving."""

    question: "Message | None" = None
    is_first_question: bool = False
    transcribed: "Message | None" = None  # an earlier question, whose voice note now has words
    was_passed_to_people: bool = False
    came_back: bool = False  # to the people who had resolved it
    former_team_id: int | None = None


class ConversationQuerySet(models.QuerySet["Conversation"]):
    def visible_to(self, grant: Grant) -> Self:
        return self.kept_for(grant).filter(archived_at=None)

    def kept_for(self, grant: Grant) -> Self:
        """Archived ones too, which only an admin may know of."""
        return self.filter(reach_of(grant))

    def locked(self) -> Self:
        """Whoever changes a conversation or adds a message takes this lock first."""
        return self.select_for_update(of=["self"], no_key=True).select_related("organization")

    def failed_and_untouched(self) -> Self:
        return self.filter(
            handoff_reason=HandoffReason.AI_ERROR, taken_over_at=None, status=Status.OPEN
        )


class Conversation(TenantModel):
    site = models.ForeignKey(Site, models.CASCADE)
    contact = models.ForeignKey(
        Contact, models.CASCADE, related_name="conversations", db_index=False
    )
    channel = models.CharField(max_length=20, choices=Channel)
    # On a channel with threads, a customer has one conversation for each.
    thread_id = models.CharField(max_length=255, blank=True, db_default="", default="")
    subject = models.TextField(blank=True, db_default="", default="")
    # Who gets a copy of the team's replies.
    cc = ArrayField(models.TextField(), default=list, db_default=[])
    # The conversation that this one's thread comes from. That one may since have been deleted.
    previous_id = models.BigIntegerField(null=True)
    status = models.CharField(max_length=8, choices=Status, default=Status.OPEN.value)
    owner = models.CharField(max_length=5, choices=Owner, default=Owner.AI.value)
    priority = models.CharField(max_length=6, choices=Priority, default=Priority.NORMAL.value)
    # 0 for urgent, so that a queue reads its index in one direction.
    priority_rank = models.GeneratedField(
        expression=Case(
            *(When(priority=name, then=n) for n, name in enumerate(Priority.values[::-1]))
        ),
        output_field=models.IntegerField(),
        db_persist=True,
    )
    assignee = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="+", db_index=False)
    # For routing: whom a rule named, who had it last, and who gave it up and must not get it back.
    wanted_assignee = _member()
    last_assignee = _member()
    passed_on_by = _member()
    labels: "models.ManyToManyField[Label, Labelling]" = models.ManyToManyField(
        "inbox.Label", through="inbox.Labelling", related_name="conversations"
    )
    # Empty while snoozed means until the customer writes.
    snoozed_until = models.DateTimeField(null=True)
    # On a channel that takes free text only for a while after the customer's last message.
    reply_window_ends_at = models.DateTimeField(null=True)

    handoff_reason = models.CharField(max_length=16, choices=HandoffReason, blank=True)
    handoff_summary = models.TextField(blank=True)
    handed_off_at = models.DateTimeField(null=True)
    taken_over_at = models.DateTimeField(null=True)
    # What the AI wants to do in the shop, until a person decides: {"id", "tool", "arguments"}.
    pending_action = models.JSONField(null=True)
    # The last page of the shop's website that the customer wrote from: {"url", "title"}.
    page = models.JSONField(null=True)

    # Ids of customer messages: the newest that wants an answer, and the last one dealt with.
    asked_through = models.BigIntegerField(default=0)
    answered_through = models.BigIntegerField(default=0)
    waiting_since = models.DateTimeField(null=True)
    # When the customer wrote again while a draft or a handoff waited. The longest wait starts then.
    burst_started_at = models.DateTimeField(null=True)
    last_asked_at = models.DateTimeField(null=True)
    reply_due_at = models.DateTimeField(null=True)
    lease_token = models.UUIDField(null=True)
    lease_expires_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)
    # The AI may never have it: a group, say, or a gateway's control chat.
    is_team_only = models.BooleanField(default=False, db_default=False)
    has_draft = models.BooleanField(default=False)

    # Set from a handoff until a person takes it: the last customer message that the AI has seen to.
    attended_through = models.BigIntegerField(null=True)
    was_told_position = models.BooleanField(default=False, db_default=False)

    # The clocks of response targets, which stop when it is resolved or goes back to the AI.
    needs_person_since = models.DateTimeField(null=True)
    person_replied_at = models.DateTimeField(null=True)
    reply_owed = models.CharField(
        max_length=14, choices=TargetKind, blank=True, default="", db_default=""
    )
    reply_owed_since = models.DateTimeField(null=True)
    sla = models.ForeignKey(
        ResponseTarget, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    # The earliest deadline that is not met yet, and the earliest that is not missed yet either.
    sla_due_at = models.DateTimeField(null=True)
    sla_check_at = models.DateTimeField(null=True)
    # The running clocks whose miss has been told.
    sla_told = ArrayField(models.CharField(max_length=14), default=list, db_default=[])

    preview = models.CharField(max_length=140, blank=True)
    last_message_at = models.DateTimeField()
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(auto_now=True)
    resolved_at = models.DateTimeField(null=True)
    archived_at = models.DateTimeField(null=True)
    restored_at = models.DateTimeField(null=True)
    legal_hold = models.BooleanField(_("legal hold"), default=False)

    # For reports, which thus need not read messages.
    first_responder = models.CharField(max_length=8, blank=True)
    first_response_ms = models.BigIntegerField(null=True)
    # From a handoff to a person's reply, the first time that one followed the other.
    handoff_response_ms = models.BigIntegerField(null=True)
    team_took_part = models.BooleanField(default=False)
    # Whether a response target ever applied to it, and whether one was ever missed.
    sla_applied = models.BooleanField(default=False, db_default=False)
    sla_missed = models.BooleanField(default=False, db_default=False)
    # The AI offered choices, and has answered nothing from the documents since.
    left_at_choices = models.BooleanField(default=False, db_default=False)

    rating = models.PositiveSmallIntegerField(null=True)  # from 1 to 5
    rating_comment = models.TextField(blank=True)
    rated_at = models.DateTimeField(null=True)
    # When a channel's customer was sent the request for it. Empty again if that never arrived.
    rating_asked_at = models.DateTimeField(null=True)

    objects = ConversationQuerySet.as_manager()

    class Meta:
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")
        constraints = [
            models.UniqueConstraint(
                fields=["contact", "site", "channel", "thread_id"],
                condition=~Q(status=Status.RESOLVED) & Q(archived_at=None),
                name="one_unresolved_conversation",
            )
        ]
        indexes = [
            models.Index(fields=["contact", "site", "channel"], name="conversations_of_contact"),
            models.Index(fields=["organization", "last_message_at"]),
            models.Index(fields=["organization", "created_at"]),
            models.Index(
                fields=["organization", "created_at"],
                condition=~Q(rating_comment=""),
                name="commented_ratings",
            ),
            models.Index(
                fields=["reply_due_at"], condition=Q(reply_due_at__isnull=False), name="replies_due"
            ),
            models.Index(
                fields=["organization", "handoff_reason"],
                condition=Q(status=Status.OPEN) & ~Q(handoff_reason=""),
                name="open_handoffs",
            ),
            models.Index(
                fields=["snoozed_until"], condition=Q(snoozed_until__isnull=False), name="snoozes"
            ),
            models.Index(
                fields=["sla_check_at"], condition=Q(sla_check_at__isnull=False), name="sla_checks"
            ),
            _list_index("queued", IS_QUEUED, "priority_rank", "waiting_since"),
            _list_index("by_deadline", HAS_DEADLINE, "sla_due_at"),
            _list_index("by_team", Q(team__isnull=False), "team", "status", "last_message_at"),
            _list_index("by_status", Q(), "status", "last_message_at"),
            _list_index(
                "by_priority", ~Q(priority=Priority.NORMAL), "priority", "status", "last_message_at"
            ),
            _list_index("ai", IS_OPEN & ~WITH_THE_TEAM, "last_message_at"),
            _list_index(
                "waiting", IS_OPEN & WITH_THE_TEAM & IS_WAITING, "priority_rank", "waiting_since"
            ),
            _list_index(
                "unassigned", IS_OPEN & WITH_THE_TEAM & Q(assignee=None), "last_message_at"
            ),
            _list_index(
                "assigned", IS_OPEN & Q(assignee__isnull=False), "assignee", "last_message_at"
            ),
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def news(self) -> News:
        news: News = vars(self).setdefault("_news", News())
        return news

    def forget_news(self) -> None:
        vars(self).pop("_news", None)

    @property
    def is_mail(self) -> bool:
        return self.channel == Channel.EMAIL

    @property
    def is_imported(self) -> bool:
        """History from another system, with no way to reach its customer."""
        return self.channel == Channel.IMPORTED

    @property
    def has_unanswered(self) -> bool:
        return self.asked_through > self.answered_through

    @property
    def is_attended(self) -> bool:
        """It waits for its first person, and the AI sees to what the customer writes meanwhile."""
        return self.attended_through is not None

    @property
    def is_due_to_the_ai(self) -> bool:
        if self.attended_through is not None:
            return self.asked_through > self.attended_through
        return self.owner == Owner.AI and self.has_unanswered

    @property
    def is_with_the_team(self) -> bool:
        return self.owner == Owner.HUMAN or self.has_draft

    @property
    def waits_for_the_team(self) -> bool:
        is_waiting = self.status == Status.OPEN and self.waiting_since is not None
        return self.is_with_the_team and is_waiting

    @property
    def ai_is_writing(self) -> bool:
        return bool(self.lease_token and self.reply_due_at and self.reply_due_at <= timezone.now())

    @property
    def awaits_a_file(self) -> bool:
        return self.unanswered().filter(attachments__text_due_at__isnull=False).exists()

    @property
    def thread_key(self) -> dict[str, Any]:
        """Of the conversations that share these values, only one can be unresolved at a time."""
        return {
            name: getattr(self, name) for name in ("contact_id", "site_id", "channel", "thread_id")
        }

    def has_successor(self) -> bool:
        """Whether another conversation has taken its place, so that it cannot be open too."""
        current = Conversation.objects.filter(**self.thread_key, archived_at=None).exclude(
            id=self.pk
        )
        return current.exclude(status=Status.RESOLVED).exists()

    def raise_priority(self, priority: str) -> None:
        self.priority = max(self.priority, priority, key=Priority.values.index)

    def unanswered(self) -> models.QuerySet["Message"]:
        return self.messages.filter(
            author="customer", is_history=False, id__gt=self.answered_through
        ).order_by("id")

    def latest_reply_time(self) -> datetime:
        """When the customer has waited the longest allowed, however much they keep typing."""
        assert self.waiting_since
        since = max(self.waiting_since, self.burst_started_at or self.waiting_since)
        return since + timedelta(milliseconds=self.organization.inbox_debounce_max_ms)

    def end_of_silence(self) -> datetime:
        assert self.last_asked_at
        silence = self.organization.inbox_debounce_ms
        if self.priority == Priority.URGENT:
            silence = min(silence, self.organization.inbox_debounce_urgent_ms)
        return self.last_asked_at + timedelta(milliseconds=silence)
