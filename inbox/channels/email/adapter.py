"""A mailbox: fetched over IMAP or posted by a forwarder, and answered by SMTP."""

import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.http import HttpRequest

from inbox.channels.accounts import credentials_of
from inbox.channels.adapter import ChannelAdapter, Credentials, Polled, ReceivesPosts, ReplyStyle
from inbox.channels.email import limits, serializers, setup
from inbox.channels.email.forms import MailboxForm
from inbox.channels.email.incoming import context, fetching, reading
from inbox.channels.email.incoming.head import Head
from inbox.channels.email.mailbox import Mailbox
from inbox.channels.email.outgoing import sending
from inbox.channels.email.outgoing.letters import is_told_with_the_notice
from inbox.channels.events import Inbound, Receipt, Update
from inbox.channels.serializers import SettingsSerializers
from inbox.models import Channel, ChannelAccount, Message
from inbox.outbox.destinations import Part, RetryPolicy
from tenants.lib.secrets import Unreadable

# A body with none of these is a form or JSON, from a forwarder that was set up wrongly.
MAIL_HEADERS = ("From", "To", "Subject", "Date", "Message-ID", "Received", "Return-Path")


class Email(ChannelAdapter, ReceivesPosts, Polled):
    kind = Channel.EMAIL.value
    label = Channel.EMAIL.label
    icon = "mail"
    settings_form = MailboxForm
    settings_serializers = SettingsSerializers(
        serializers.NewMailboxSerializer,
        serializers.MailboxChangeSerializer,
        serializers.MailboxSerializer,
    )
    # Long enough for a server that greylists, which refuses a first attempt for some minutes.
    retry_policy = RetryPolicy(give_up_after=timedelta(minutes=30))
    reply_style = ReplyStyle.LETTER
    requests_at_once = 3  # as many as Microsoft 365 allows
    takes_copies = True
    max_files = limits.MAX_MAIL_FILES
    max_body_bytes = limits.MAX_MAIL_BYTES

    def check_account(self, credentials: Credentials) -> Any:
        return setup.check(Mailbox.of(credentials))

    def check_change(self, account: ChannelAccount, values: dict[str, Any]) -> None:
        after = Mailbox(account.external_id, account.options | values["options"], values["secrets"])
        with suppress(Unreadable):  # then nothing that is stored can be sent anywhere
            setup.check_change(Mailbox.of(credentials_of(account)), after)

    def is_authentic(self, credentials: Credentials, request: HttpRequest, body: bytes) -> bool:
        """Forwarders sign nothing, so the URL's random key is the only secret."""
        return True

    def parse(self, body: bytes) -> bytes:
        head = Head(body)
        if not any(name in head for name in MAIL_HEADERS):
            raise ValueError("The body is not an e-mail. Post one raw message, as message/rfc822.")
        return body

    def read(self, body: Any) -> list[Update]:
        return [reading.read(body, int(time.time()))]

    def is_polled(self, account: ChannelAccount) -> bool:
        return Mailbox.without_secrets(account).imap is not None

    def poll_interval(self, credentials: Credentials) -> timedelta:
        return timedelta(seconds=Mailbox.of(credentials).poll_seconds)

    def poll(self, credentials: Credentials, cursor: Any) -> tuple[Update, Any]:
        return fetching.fetch(Mailbox.of(credentials), cursor)

    def cursor_after_change(self, stored: Any, present: Any) -> Any:
        """Under another login it is another mailbox, whose mail was there before connecting."""
        is_the_same = stored and present and stored["username"] == present["username"]
        return stored if is_the_same else present

    def in_context(self, account: ChannelAccount, inbound: Inbound) -> Inbound | Receipt | None:
        return context.in_context(account, inbound)

    def remember(self, message: Message, inbound: Inbound) -> None:
        context.remember(message, inbound)

    def parts(self, message: Message) -> list[Part]:
        # It is composed when it is sent, so it names only the sources that are public then.
        return (
            []
            if is_told_with_the_notice(message)
            else [{"message_id": message.pk, "is_slow": True}]
        )

    def send(self, credentials: Credentials, recipient: str, part: Part, reference: str) -> str:
        sending.send(Mailbox.of(credentials), part["message_id"], recipient, reference)
        return ""
