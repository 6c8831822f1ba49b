"""A mailbox in the API."""

from typing import Any

from rest_framework import serializers

from inbox.channels.email import fields
from inbox.channels.email.mailbox import MAX_POLL_SECONDS, Mailbox, Provider, Security
from inbox.channels.serializers import AccountSerializer, secret_field
from inbox.models import Channel, ChannelAccount
from tenants.api.fields import OPTIONAL, OPTIONAL_TEXT, LeavesOutNulls, RefusesUnknownFields, Text


def _line(help_text: str = "", validator: Any = fields.validate_one_line) -> serializers.CharField:
    return serializers.CharField(
        max_length=fields.LONGEST_SETTING,
        validators=[validator],
        help_text=help_text or None,
        **OPTIONAL_TEXT,
    )


class MailboxOptions(LeavesOutNulls):
    provider = serializers.ChoiceField(
        Provider.values, help_text="Any but `other`, the default, sets the servers.", **OPTIONAL
    )
    name = _line("The sender's name. By default, the organization's.")
    username = _line("By default, the address.")
    imap_host = _line("Left out, mail only comes to `webhook_url`.", fields.validate_host)
    imap_port = serializers.IntegerField(**fields.PORTS, **OPTIONAL)
    imap_security = serializers.ChoiceField(Security.values, **OPTIONAL)
    smtp_host = _line("Required, unless the provider sets it.", fields.validate_host)
    smtp_port = serializers.IntegerField(**fields.PORTS, **OPTIONAL)
    smtp_security = serializers.ChoiceField(Security.values, **OPTIONAL)
    poll_seconds = serializers.IntegerField(min_value=1, max_value=MAX_POLL_SECONDS, **OPTIONAL)
    signature = Text(max_length=fields.LONGEST_SIGNATURE, **OPTIONAL_TEXT)
    distrust_senders = serializers.BooleanField(
        help_text="For a server that adds no Authentication-Results: nobody is verified.",
        **OPTIONAL,
    )
    oauth_client_id = _line()
    oauth_tenant = _line("Microsoft's directory id.")


class MailboxSettings(MailboxOptions):
    site = serializers.CharField(max_length=50, **OPTIONAL)
    password = secret_field(validators=[fields.validate_one_line], **OPTIONAL_TEXT)
    oauth_client_secret = secret_field(**OPTIONAL_TEXT)
    oauth_refresh_token = serializers.CharField(max_length=fields.LONGEST_TOKEN, **OPTIONAL_TEXT)


class NewMailboxSerializer(MailboxSettings):
    kind = serializers.ChoiceField([Channel.EMAIL.value])
    address = serializers.CharField(
        max_length=fields.LONGEST_ADDRESS, validators=[fields.validate_address]
    )

    def validate_address(self, address: str) -> str:
        return address.lower()


class MailboxChangeSerializer(RefusesUnknownFields, MailboxSettings):
    pass


class MailboxSerializer(AccountSerializer, MailboxOptions):
    address = serializers.CharField(source="external_id")

    class Meta(AccountSerializer.Meta):
        fields = [*AccountSerializer.Meta.fields, "address", *MailboxOptions().fields]

    def to_representation(self, account: ChannelAccount) -> dict[str, Any]:
        """Its options are shown as they take effect."""
        mailbox = Mailbox.without_secrets(account)
        shown = super().to_representation(account) | account.options
        for name in ("provider", "username", "poll_seconds"):
            shown[name] = getattr(mailbox, name)
        shown["distrust_senders"] = bool(mailbox.option("distrust_senders"))
        for protocol, server in ("imap", mailbox.imap), ("smtp", mailbox.smtp):
            for name in ("host", "port", "security"):
                shown[f"{protocol}_{name}"] = getattr(server, name, None)
        return shown
