from typing import Self

from django.core.exceptions import ObjectDoesNotExist
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Prefetch, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from inbox.models.conversation import Conversation
from tenants.models import Classification, Grant, Member, Role, TenantModel

MAX_TEXT_LENGTH = 16_000


class Author(models.TextChoices):
    CUSTOMER = "customer"
    AI = "ai"
    OPERATOR = "operator"
    SYSTEM = "system"


class Kind(models.TextChoices):
    TEXT = "text"
    NOTICE = "notice"  # tells the customer about a handoff, or asks for a rating
    ACTIVITY = "activity"
    ALERT = "alert"


class Activity(models.TextChoices):
    HANDED_OFF = "handed_off", _("Handed off to the team")
    AI_GAVE_UP = "ai_gave_up", _("The AI failed")
    TOOK_OVER = "took_over", _("Taken over")
    HANDED_BACK = "handed_back", _("Handed back to the AI")
    AI_OFF = "ai_off", _("Sent to the team, because the AI is off")
    RESOLVED = "resolved", _("Marked as resolved")
    REOPENED = "reopened", _("Reopened")
    SNOOZED = "snoozed", _("Set aside until the customer writes")
    SNOOZED_UNTIL = "snoozed_until", _("Snoozed")
    SNOOZE_ENDED = "snooze_ended", _("The snooze ended")
    AUTO_RESOLVED = "auto_resolved", _("Resolved after the customer fell silent")
    ASSIGNED = "assigned", _("Assigned")
    UNASSIGNED = "unassigned", _("Returned to the team")
    BLOCKED = "blocked", _("Contact blocked")
    UNBLOCKED = "unblocked", _("Contact unblocked")
    RATED = "rated", _("Rated by the customer")
    RATING_ASKED = "rating_asked", _("The customer was asked for a rating")
    RATING_THANKED = "rating_thanked", _("The customer was thanked for their rating")
    LEFT_CONTACT = "left_contact", _("The customer left an e-mail or a phone number")
    MAILED = "mailed", _("The visitor was away, so the reply was sent to their e-mail")
    NOT_MAILED = "not_mailed", _("The visitor was away, and the e-mail with the reply failed")
    MAYBE_MAILED = "maybe_mailed", _("The visitor was away, and the e-mail may not have left")
    MAILED_TOO_MUCH = "mailed_too_much", _("The visitor was away, but an e-mail limit was reached")
    MARKED_WRONG = "marked_wrong", _("An answer was marked as wrong")
    UNDELIVERED = "undelivered", _("A message did not reach the customer")
    UNCONFIRMED = "unconfirmed", _("Nobody knows yet whether a message reached the customer")
    ARRIVED_LATE = "arrived_late", _("Sent to the team, because a message arrived over a day late")
    NOT_STORED = "not_stored", _("Sent to the team, because a message could not be stored")
    NOT_FOR_AI = "not_for_ai", _("Sent to the team, with no automatic answer")
    COPY_FAILED = "copy_failed", _("A copy of a reply was not delivered")
    ACTION_STARTED = "action_started", _("The AI started an action")
    ACTION_APPROVED = "action_approved", _("Action approved")
    ACTION_REJECTED = "action_rejected", _("Action rejected")
    ACTION_DONE = "action_done", _("Action done")
    ACTION_FAILED = "action_failed", _("Action not done")
    ACTION_UNKNOWN = "action_unknown", _("Nobody knows whether the action was done")
    CONTACTS_MERGED = "contacts_merged", _("Merged with another contact")
    SIGNED_IN = "signed_in", _("The customer signed in")
    TRANSFERRED = "transferred", _("Transferred")
    RULE_APPLIED = "rule_applied", _("A rule was applied")
    MESSAGE_REMOVED = "message_removed", _("A message was removed")
    FILE_REMOVED = "file_removed", _("A file was removed")
    TARGET_MISSED = "target_missed", _("A response target was missed")


class Delivery(models.TextChoices):
    PENDING = "pending", _("Sending")
    SENT = "sent", _("Sent")
    DELIVERED = "delivered", _("Delivered")
    READ = "read", pgettext_lazy("a message's state", "Read")
    FAILED = "failed", _("Not delivered")
    UNKNOWN = "unknown", _("Not confirmed")


# See `Message.is_about_rating`.
ABOUT_RATING = (Activity.RATING_ASKED, Activity.RATED, Activity.RATING_THANKED)
# See `Message.is_automatic`.
IS_AUTOMATIC = Q(particulars__has_key="is_automatic")


class MessageQuerySet(models.QuerySet["Message"]):
    def readable_by(self, grant: Grant) -> Self:
        readable, cited = self, Citation.objects.visible_to(grant)
        if not grant.has_role(Role.OPERATOR):  # it passes on to customers what it reads
            readable, cited = self.filter(private=False), cited.public()
        cited = cited.with_urls()
        return readable.prefetch_related(Prefetch("citations", cited), "attachments")


class Message(TenantModel):
    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="messages", db_index=False
    )
    author = models.CharField(max_length=8, choices=Author)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.TEXT.value)
    # Lets each operator read an activity line in their own language. It also marks what a customer
    # is told at a handoff, which answers nothing: the notice, and a policy quoted before it.
    activity = models.CharField(max_length=20, choices=Activity, blank=True)
    # What an activity line is about: {"assignee": "Bia"}, {"until": time} or {"tool": "refund"}.
    particulars = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+", db_index=False)
    text = models.TextField(blank=True)
    # The rest of a mail, which is shown folded: earlier mails that it quotes, and its signature.
    quoted = models.TextField(blank=True, default="", db_default="")
    # What the AI offers when it is unsure: [{"number", "label", "document_id"}]. `text` lists them.
    choices = models.JSONField(default=list, db_default=[])
    private = models.BooleanField(default=False)
    # It waits for no answer: it came long after it was sent, say, or was answered in the queue.
    is_history = models.BooleanField(default=False)
    external_id = models.CharField(max_length=255, blank=True)
    # The agent's run behind it. Not a foreign key, since the inbox knows nothing of runs.
    run_id = models.BigIntegerField(null=True)
    # Empty where customers fetch their messages themselves.
    delivery = models.CharField(max_length=9, choices=Delivery, blank=True)
    sent_at = models.DateTimeField()
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(null=True)  # as when its file arrives late
    # It keeps its place in the thread, with no text and no files.
    is_removed = models.BooleanField(default=False, db_default=False)

    objects = MessageQuerySet.as_manager()

    class Meta:
        constraints = [
            # By author too, so that a customer's id can never swallow or reveal an operator's note.
            models.UniqueConstraint(
                fields=["organization", "external_id", "author"],
                condition=~Q(external_id=""),
                name="one_message_per_external_id",
            )
        ]
        indexes = [models.Index(fields=["conversation", "id"])]

    @property
    def words(self) -> str:
        """What was typed, and what was said in its voice notes. A picture's text is neither."""
        heard = (each.text for each in self.attachments.all() if each.is_audio)
        return "\n".join(filter(None, [self.text, *heard]))

    @property
    def is_an_answer(self) -> bool:
        """Choices only ask what was meant, and a handoff's policy leaves the case to a person."""
        is_a_reply = self.author in (Author.AI, Author.OPERATOR) and not self.private
        return is_a_reply and not self.choices and not self.activity

    @property
    def is_about_rating(self) -> bool:
        """The request for one, the rating or the thanks. None is worth calling a person for."""
        return self.activity in ABOUT_RATING

    @property
    def subject(self) -> str:
        """A mail's, unless it only repeats its thread's."""
        return str((self.particulars or {}).get("subject", ""))

    @property
    def cc(self) -> list[str]:
        return list((self.particulars or {}).get("cc", []))

    @property
    def is_automatic(self) -> bool:
        """No person wrote it to us: a vacation reply or a newsletter, say."""
        return bool((self.particulars or {}).get("is_automatic"))

    @property
    def in_reply_to(self) -> int | None:
        """The id of the message that an operator quotes. Its words are in `about`."""
        return (self.particulars or {}).get("in_reply_to")

    @property
    def page(self) -> dict[str, str] | None:
        """Where on the shop's website a customer wrote it."""
        return (self.particulars or {}).get("page")

    @property
    def about(self) -> str:
        """What it points at: a message that it quotes, an ad or a product."""
        particulars = self.particulars or {}
        return " · ".join(filter(None, [particulars.get("origin"), particulars.get("quote")]))


class Draft(TenantModel):
    """A reply by the AI that waits for an operator."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="draft")
    text = models.TextField()
    choices = models.JSONField(default=list, db_default=[])  # as on a message
    run_id = models.BigIntegerField(null=True)


_IS_PUBLIC = Q(classification=Classification.PUBLIC) & (
    Q(document=None) | Q(document__classification=Classification.PUBLIC)
)


class CitationQuerySet(models.QuerySet["Citation"]):
    def public(self) -> Self:
        """When it was cited, and still."""
        return self.filter(_IS_PUBLIC)

    def not_public(self) -> Self:
        return self.exclude(_IS_PUBLIC)

    def with_urls(self) -> Self:
        return self.select_related("document__organization")

    def visible_to(self, grant: Grant) -> Self:
        present = Q(document__classification__in=grant.classifications)
        if grant.site_ids is not None:
            present &= Q(document__site=None) | Q(document__site__in=grant.site_ids)
        return self.filter(
            present | Q(document=None), classification__in=grant.classifications
        ).order_by("id")


class Citation(TenantModel):
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="citations")
    draft = models.ForeignKey(Draft, models.CASCADE, null=True, related_name="citations")
    document = models.ForeignKey("retrieval.Document", models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=300)
    section = models.TextField(blank=True)
    page = models.PositiveIntegerField(null=True)
    passage = models.TextField()
    # As it was when cited. A viewer needs both this one and the document's present one.
    classification = models.CharField(max_length=12)

    objects = CitationQuerySet.as_manager()

    @property
    def snippet(self) -> str:
        return self.passage if self.document_id else ""

    @property
    def url(self) -> str | None:
        """Its document's, as that is today, so a page that has moved or gone is not linked to."""
        try:
            return self.document.url if self.document else None
        except ObjectDoesNotExist:  # a suggestion's citation is not stored, so nothing clears it
            return None
