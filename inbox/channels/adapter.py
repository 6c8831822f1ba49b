"""What a channel must do. An adapter speaks its provider's protocol, and leaves storing to others.

Every channel subclasses `ChannelAdapter`, and adds the abilities that it has: `ReceivesPosts`,
`Polled` and `HasTemplates`.
"""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest

from inbox.attachments import MAX_FILES, Upload
from inbox.channels.events import Inbound, Receipt, Update
from inbox.models import ChannelAccount, Delivery, Message
from inbox.outbox.destinations import Part, RetryPolicy
from inbox.outbox.outcomes import Outcome, Problem
from inbox.outbox.queue import PER_ACCOUNT
from tenants.errors import Refused

# The queue flags a reply window that has no more than this left.
CLOSING_SOON = timedelta(hours=4)
# A customer is waiting, and is better served by a person than by more attempts.
CHANNEL_PATIENCE = timedelta(minutes=2)
MAX_BODY_BYTES = 4 * 1024 * 1024

if TYPE_CHECKING:
    from inbox.channels.forms import SettingsForm
    from inbox.channels.serializers import SettingsSerializers


class ReplyStyle(StrEnum):
    CHAT = "chat"  # short, and straight to the answer
    LETTER = "letter"  # with a greeting and a closing


@dataclass(frozen=True)
class Credentials:
    external_id: str
    parent_id: str
    secrets: dict[str, str] = field(repr=False)
    options: dict[str, Any] = field(default_factory=dict)  # settings that are no secret
    account_id: int | None = None  # None while its settings are only being tried


class CallFailed(Exception):
    """PENDING may be tried again, FAILED may not, and UNKNOWN may have gone through."""

    def __init__(
        self,
        status: Delivery,
        problem: Problem,
        code: int | None = None,
        retry_after: int = 0,
        details: str = "",
    ) -> None:
        super().__init__(problem.value)
        self.outcome = Outcome(
            status, problem.value, code, retry_after=retry_after, details=details
        )


class WrongSetting(Refused):
    """Names the settings form's field, and how an account that has this value is broken."""

    def __init__(self, message: str, field: str, breakage: str = "") -> None:
        super().__init__("invalid", message, field)
        self.breakage = breakage


class ChannelAdapter(ABC):
    kind: str  # a value of `inbox.models.Channel`
    label: Any
    icon = "message-square"  # a Lucide name
    # How an admin and a program connect an account. None if they do not.
    settings_form: "type[SettingsForm] | None" = None
    settings_serializers: "SettingsSerializers | None" = None
    # How long after a customer's message free text may be sent. None means always.
    reply_window: timedelta | None = None
    retry_policy = RetryPolicy(give_up_after=CHANNEL_PATIENCE)
    reply_style = ReplyStyle.CHAT
    requests_at_once = PER_ACCOUNT
    takes_copies = False  # whether a reply can go to other people too
    max_files = MAX_FILES  # kept of a customer's message

    @abstractmethod
    def parts(self, message: Message) -> list[Part]:
        """Cuts a message into requests. It runs in the message's transaction, so calls nobody."""

    @abstractmethod
    def send(self, credentials: Credentials, recipient: str, part: Part, reference: str) -> str:
        """Returns the provider's id. A part's attachment comes loaded, under "attachment"."""

    def download(self, credentials: Credentials, media_id: str) -> bytes:
        """For a file whose content did not come with its message."""
        raise CallFailed(Delivery.FAILED, Problem.FILE)

    def in_context(self, account: ChannelAccount, inbound: Inbound) -> Inbound | Receipt | None:
        """What it means beside earlier messages, just before it is stored. None drops it."""
        return inbound

    def remember(self, message: Message, inbound: Inbound) -> None:
        """Keeps what only this channel needs. The conversation is locked, and saved afterwards."""
        return

    def check_file(self, file: Upload) -> None:
        """Raises `Refused` for a file that the provider would not take."""
        return

    def check_account(self, credentials: Credentials) -> Any:
        """Tries the settings, and does any set-up. It runs when they are saved, and every hour.

        Raises `WrongSetting` if one is surely wrong, and `CallFailed` if it cannot tell. A polled
        channel may return the cursor of this moment, so that nothing older is fetched.
        """
        return None

    def check_change(self, account: ChannelAccount, values: dict[str, Any]) -> None:
        """Raises `WrongSetting` for a change that must not be tried with the stored secrets."""
        return

    def show_typing(self, credentials: Credentials, message_id: str) -> None:
        return None


class ReceivesPosts(ABC):
    """The provider pushes news to the account's webhook URL."""

    max_body_bytes = MAX_BODY_BYTES
    # Whether it may post one account's news to another's URL, even a disconnected one's.
    shares_urls = False

    @abstractmethod
    def is_authentic(self, credentials: Credentials, request: HttpRequest, body: bytes) -> bool: ...

    def parse(self, body: bytes) -> Any:
        """Raises ValueError, with words for the sender, if the body is in the wrong format."""
        try:
            return json.loads(body)
        except (ValueError, RecursionError):
            raise ValueError("The body is not JSON.") from None

    @abstractmethod
    def read(self, body: Any) -> list[Update]:
        """Takes what `parse` gave, and never raises: what it cannot read, it describes."""

    def handshake(self, credentials: Credentials, request: HttpRequest) -> str | None:
        """The answer to a GET of the webhook's URL, or None to refuse it."""
        return None


class Polled(ABC):
    """We ask the provider for news, again and again."""

    @abstractmethod
    def poll_interval(self, credentials: Credentials) -> timedelta: ...

    def is_polled(self, account: ChannelAccount) -> bool:
        """False for an account whose news is only pushed."""
        return True

    def cursor_after_change(self, stored: Any, present: Any) -> Any:
        """Where to go on from once the settings have changed. `check_account` gave `present`."""
        return present if stored is None else stored

    @abstractmethod
    def poll(self, credentials: Credentials, cursor: Any) -> tuple[Update, Any]:
        """What came after the cursor, and the next cursor: any JSON, and None the first time."""


class HasTemplates(ABC):
    """Outside the reply window, the provider takes only texts that it has approved."""

    @abstractmethod
    def templates(self, credentials: Credentials) -> list[dict[str, Any]]:
        """Each has a name, a language, a text with {{blanks}}, and the blanks' names in order."""

    def check_template_file(self, template: dict[str, Any], file: Upload) -> None:
        """For a template with a `file_blank`, which takes a link or, in its place, this file."""
        return
