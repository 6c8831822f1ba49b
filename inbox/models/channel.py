import secrets
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models.contact import Channel
from inbox.models.conversation import Conversation
from inbox.models.message import Message
from tenants.models import Grant, Site, TenantModel


def new_path_key() -> str:
    return secrets.token_urlsafe(18)


class Breakage(models.TextChoices):
    TOKEN = "token", _("The access token has expired or was revoked. Enter a new one.")
    PERMISSION = (
        "permission",
        _("The access token lacks a permission. Grant it, or enter another token."),
    )
    NO_ACCESS = (
        "no_access",
        _("The access token does not reach this number or its account. Check its permissions."),
    )
    APP_SECRET = (
        "app_secret",
        _("The app secret is wrong or was reset, so no message can come in. Enter it again."),
    )
    IMAP_LOGIN = (
        "imap_login",
        _("The IMAP server refuses the login, so no mail is fetched. Enter the password again."),
    )
    SMTP_LOGIN = (
        "smtp_login",
        _("The SMTP server refuses the login, so no reply is sent. Enter the password again."),
    )
    SIGN_IN = "sign_in", _("An admin must sign in to the mailbox before mail can come or go.")
    SILENT = "silent", _("The server has been out of reach for a while, so nothing is fetched.")
    UNREADABLE = (
        "unreadable",
        _(
            "The stored secrets cannot be read, because this installation’s secret key "
            "has changed. Enter them again."
        ),
    )


class ChannelAccountQuerySet(models.QuerySet["ChannelAccount"]):
    def visible_to(self, grant: Grant) -> Self:
        visible = self.filter(organization_id=grant.organization_id, removed_at=None)
        return visible if grant.site_ids is None else visible.filter(site_id__in=grant.site_ids)

    def with_stuck_arrivals(self) -> Self:
        stuck = Arrival.objects.filter(account=OuterRef("id"), is_stuck=True)
        return self.annotate(has_stuck_arrivals=Exists(stuck))


class ChannelAccount(TenantModel):
    """The organization's own address on an external channel, such as a number or a mailbox."""

    site = models.ForeignKey(Site, models.CASCADE, verbose_name=_("site"))
    kind = models.CharField(max_length=20, choices=Channel)
    external_id = models.CharField(max_length=100)
    # The provider's account that holds this address and its templates.
    parent_id = models.CharField(max_length=100, blank=True)
    address = models.CharField(max_length=100, blank=True)  # as customers see it
    path_key = models.CharField(max_length=32, unique=True, default=new_path_key)
    sealed_secrets = models.TextField()  # JSON, encrypted with `tenants.lib.secrets`
    options = models.JSONField(default=dict, db_default={})  # settings that are no secret
    breakage = models.CharField(max_length=10, choices=Breakage, blank=True)
    templates = models.JSONField(default=list)
    # On a channel that is polled: how far it has been read, and when to ask again.
    poll_cursor = models.JSONField(null=True)
    poll_due_at = models.DateTimeField(default=timezone.now, db_default=Now())
    # The start of our address as a gateway last called it, for links that it must be able to open.
    origin = models.CharField(max_length=300, blank=True, default="", db_default="")
    last_heard_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    # The row outlives its secrets, so that connecting it again resumes its conversations.
    removed_at = models.DateTimeField(null=True)

    objects = ChannelAccountQuerySet.as_manager()

    class Meta:
        verbose_name = _("channel")
        verbose_name_plural = _("channels")
        constraints = [
            models.UniqueConstraint(
                "organization", "kind", "external_id", name="one_account_per_id"
            )
        ]

    def __str__(self) -> str:
        return self.address or self.external_id

    @property
    def trouble(self) -> str:
        """What an admin must look into, if anything."""
        if self.breakage:
            return self.get_breakage_display()
        if Arrival.objects.filter(account=self, is_stuck=True).exists():
            return str(_("Something that came in could not be stored. The server’s log says why."))
        return ""

    @property
    def webhook_path(self) -> str:
        return reverse("channel_webhook", args=[self.kind, self.path_key])


class Route(TenantModel):
    """The way back to a customer: from the address they last wrote to, to the one they used."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="route")
    account = models.ForeignKey(ChannelAccount, models.CASCADE, related_name="+")
    recipient = models.CharField(max_length=255)
    last_external_id = models.CharField(max_length=255)
    last_sent_at = models.DateTimeField()


class Arrival(TenantModel):
    """What a channel told us, from when it is acknowledged until it has been stored."""

    account = models.ForeignKey(ChannelAccount, models.CASCADE, related_name="+", db_index=False)
    # The name of its queue, usually the sender's id. Those in one queue are stored in order.
    lane = models.CharField(max_length=255)
    event = models.JSONField()
    # Set once the message is stored, while its file is still to be fetched.
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="arrivals")
    # It keeps failing. It is still tried, but no longer holds up those behind it.
    is_stuck = models.BooleanField(default=False, db_default=False)
    is_claimed = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["account", "id"]),
            models.Index(
                fields=["account", "lane", "id"], condition=Q(message=None), name="arrival_lanes"
            ),
            models.Index(fields=["account"], condition=Q(is_stuck=True), name="stuck_arrivals"),
        ]


class HeldFile(TenantModel):
    """A file that came inside an arrival, and so cannot be downloaded later."""

    arrival = models.ForeignKey(Arrival, models.CASCADE, related_name="held_files")
    file_id = models.CharField(max_length=255)
    content = models.BinaryField()


class Fingerprint(TenantModel):
    """A hash of something that polling has seen, for when its provider numbers everything anew.

    It says nothing of a person, and outlives their erasure so that they are not imported again.
    """

    account = models.ForeignKey(ChannelAccount, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint("account", "digest", name="one_fingerprint")]
