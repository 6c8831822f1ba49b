"""What a channel must do. An adapter speaks its provider's protocol, and writes to no table."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.http import HttpRequest

from inbox.models import Delivery, Message
from inbox.outbox.outcomes import Outcome, Problem

# The queue flags a reply window that has no more than this left.
CLOSING_SOON = timedelta(hours=4)

# One request's worth of a message: "text", "attachment_id" or "template", as JSON.
Part = dict[str, Any]


@dataclass(frozen=True)
class Credentials:
    external_id: str
    parent_id: str
    secrets: dict[str, str] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Inbound:
    """A customer's message."""

    external_id: str
    timestamp: int
    sender_ids: list[str]  # every name the channel has for this person, the most lasting first
    reply_to: str
    name: str = ""
    phone: str = ""
    text: str = ""
    media_id: str = ""
    file_name: str = ""
    refers_to: str = ""  # the external id of the message that it quotes or reacts to
    wants_answer: bool = True


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """News of a message that we sent."""

    external_id: str
    timestamp: int
    recipient_ids: list[str]
    reference: str
    status: str
    problem: str = ""
    code: int | None = None


@dataclass(frozen=True, kw_only=True)
class Renumbering:
    """A customer goes by new ids from now on."""

    external_id: str
    timestamp: int
    old_ids: list[str]
    new_ids: list[str]
    retired_ids: list[str]  # the old ids that may be given to someone else
    reply_to: str
    phone: str = ""


Event = Inbound | Receipt | Renumbering


@dataclass(frozen=True, kw_only=True)
class Update:
    """What one request says about one of our addresses."""

    account_id: str  # its external id; empty for the account whose URL was called
    parent_id: str = ""
    address: str = ""
    events: list[Event] = field(default_factory=list)
    templates_changed: bool = False


class CallFailed(Exception):
    """PENDING may be tried again, FAILED may not, and UNKNOWN may have gone through."""

    def __init__(
        self, status: Delivery, problem: Problem, code: int | None = None, retry_after: int = 0
    ) -> None:
        super().__init__(problem.value)
        self.outcome = Outcome(status, problem.value, code, retry_after=retry_after)


class Adapter(ABC):
    # How long after a customer's message free text may be sent. None means always.
    reply_window: timedelta | None = None

    @abstractmethod
    def is_authentic(self, credentials: Credentials, request: HttpRequest, body: bytes) -> bool: ...

    @abstractmethod
    def read(self, body: Any) -> list[Update]:
        """Takes the parsed JSON, and never raises: what it cannot read, it describes."""

    @abstractmethod
    def parts(self, message: Message) -> list[Part]:
        """Runs in the message's transaction, so it calls nobody."""

    @abstractmethod
    def send(self, credentials: Credentials, recipient: str, part: Part, reference: str) -> str:
        """Returns the provider's id. A part's attachment comes loaded, under "attachment"."""

    @abstractmethod
    def download(self, credentials: Credentials, media_id: str) -> bytes: ...

    def handshake(self, credentials: Credentials, request: HttpRequest) -> str | None:
        """The answer to a GET of the webhook's URL, or None to refuse it."""
        return None

    def show_typing(self, credentials: Credentials, message_id: str) -> None:
        return None

    def templates(self, credentials: Credentials) -> list[dict[str, Any]]:
        """Each has a name, a language, a text with {{blanks}}, and the blanks' names in order."""
        return []
