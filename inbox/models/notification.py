from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models.conversation import Conversation, Owner, Status
from inbox.models.rules import TargetKind
from tenants.models import Member, TenantModel


class Occasion(models.TextChoices):
    ASSIGNED = "assigned", _("A conversation is assigned to me")
    MENTIONED = "mentioned", _("A note mentions me")
    REPLIED = "replied", _("The customer writes in my conversation")
    TARGET_MISSED = "target_missed", _("My team or I miss a response target")
    HANDED_OFF = "handed_off", _("The AI hands off, and nobody has the conversation")


class Way(models.TextChoices):
    INBOX = "inbox", _("In the inbox")
    PUSH = "push", _("On my devices")
    EMAIL = "email", _("By e-mail")


class NotificationQuerySet(models.QuerySet["Notification"]):
    def visible_to(self, member: Member) -> Self:
        """By the member's rights as they are now. Whatever shows or sends one starts here."""
        if not member.is_active or not member.user.is_active:
            return self.none()
        still_waits = Q(
            conversation__assignee=None,
            conversation__owner=Owner.HUMAN,
            conversation__status=Status.OPEN,
        )
        return self.filter(
            ~Q(occasion=Occasion.HANDED_OFF) | still_waits,
            member=member,
            conversation__in=Conversation.objects.visible_to(member),
        )

    def unseen(self) -> Self:
        return self.filter(seen_at=None)

    def in_full(self) -> Self:
        """Newest first, with all that their wording reads."""
        return self.select_related("conversation__contact", "by__user").order_by("-id")

    def locked(self, *, skip_locked: bool = False) -> "NotificationQuerySet":
        """For an update or a deletion. Rows are locked in one order, so that none deadlocks."""
        rows = self.select_for_update(of=["self"], skip_locked=skip_locked).order_by("id")
        return Notification.objects.filter(id__in=list(rows.values_list("id", flat=True)))


class Notification(TenantModel):
    """It holds no words: they are made when it is shown or sent."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")
    occasion = models.CharField(max_length=13, choices=Occasion)
    by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+", db_index=False)
    target = models.CharField(max_length=14, choices=TargetKind, blank=True)
    # False for someone who wants it only on their devices or by e-mail.
    is_listed = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(null=True)
    push_due_at = models.DateTimeField(null=True)
    mail_due_at = models.DateTimeField(null=True)

    objects = NotificationQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["member", "id"], name="notifications_of_member"),
            models.Index(
                fields=["member", "id"], condition=Q(seen_at=None), name="notifications_unseen"
            ),
            *(
                models.Index(
                    fields=[f"{way}_due_at"],
                    condition=Q(**{f"{way}_due_at__isnull": False}),
                    name=f"notifications_to_{way}",
                )
                for way in ("push", "mail")
            ),
        ]


class NotificationChoices(TenantModel):
    """Only members who have changed a choice have a row."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="+")
    # {"mentioned": ["inbox", "email"]}, for the occasions that they have changed.
    ways = models.JSONField(default=dict)
    # Keeps their mails apart, and is the lease of the worker that is sending one.
    next_mail_at = models.DateTimeField(default=timezone.now)


class PushSubscription(TenantModel):
    """A browser that takes Web Push, for as long as the login that subscribed it lasts."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    endpoint = models.TextField()
    public_key = models.BinaryField()
    sealed_secret = models.TextField()
    sealed_session_key = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    # The notifications that it has yet to be told of. They go in one push.
    waiting_ids = ArrayField(models.BigIntegerField(), default=list)
    # While a worker has it, this is when that worker is taken for dead.
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=~Q(waiting_ids=[]), name="pushes_due")]
