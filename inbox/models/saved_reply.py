from typing import Self
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from inbox.models import blanks
from inbox.models.contact import Contact
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.models import Grant, Member, TenantModel


def shared_or_own(grant: Grant) -> Q:
    """For rows whose `member` is their owner. Not even an admin sees another's."""
    whose = Q(member=None) | Q(member=grant) if isinstance(grant, Member) else Q(member=None)
    return Q(organization_id=grant.organization_id) & whose


class SavedReplyQuerySet(models.QuerySet["SavedReply"]):
    def usable_by(self, grant: Grant) -> Self:
        return self.filter(shared_or_own(grant))


class SavedReply(TenantModel):
    # Whose own it is. Null is the whole team's.
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+", db_index=False)
    shortcut = models.SlugField(
        _("shortcut"),
        max_length=40,
        allow_unicode=True,
        db_index=False,
        help_text=_("Operators type / and then this word."),
    )
    text = models.TextField(
        _("text"),
        max_length=MAX_TEXT_LENGTH,
        help_text=_(
            "{name}, {first_name}, {email} and {phone} are the customer’s, and {operator_name} and "
            "{operator_first_name} the sender’s. Any other blank, such as {order}, takes the "
            "contact’s attribute of that name, or must be filled in before sending."
        ),
    )

    objects = SavedReplyQuerySet.as_manager()

    class Meta:
        verbose_name = _("saved reply")
        verbose_name_plural = _("saved replies")
        ordering = [Lower("shortcut")]
        constraints = [
            models.UniqueConstraint(
                "organization",
                Lower("shortcut"),
                "member",
                nulls_distinct=False,
                name="one_reply_per_shortcut",
            )
        ]

    def __str__(self) -> str:
        return f"/{self.shortcut}"

    @property
    def carried(self) -> "SavedReplyFile | None":
        return getattr(self, "attachment", None)

    def filled_for(self, contact: Contact, operator: Member | None = None) -> str:
        return blanks.fill(self.text, blanks.known_values(contact, operator))


def stored_name(carried: "SavedReplyFile", filename: str) -> str:
    return f"saved_replies/{carried.organization_id}/{uuid4().hex}"


class SavedReplyFile(TenantModel):
    """Each message that is sent with it gets a copy of its own."""

    reply = models.OneToOneField(SavedReply, models.CASCADE, related_name="attachment")
    file = models.FileField(upload_to=stored_name)
    name = models.CharField(max_length=255)
    size = models.PositiveIntegerField()
