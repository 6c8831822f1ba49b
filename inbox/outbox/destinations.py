"""What the outbox needs from whoever it delivers to.

Webhooks and channels are built on the outbox, so it cannot import them. They implement these
interfaces, and `InboxConfig.ready` registers them here.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from inbox.attachments import Upload
from inbox.models import Conversation, Dispatch, Message
from inbox.outbox.outcomes import Outcome

# One request's worth of a message, as JSON: "text", "attachment_id" or "template".
# Beside its "text" it may have "choices", in the adapter's form, while the AI is there to answer.
# With "is_slow", it gets the time that a part with a file does.
Part = dict[str, Any]


@dataclass(frozen=True)
class RetryPolicy:
    give_up_after: timedelta
    # Whether the receiver ignores a repeat, so that what may have arrived can be sent again.
    is_safe_to_repeat: bool = False


class Destination(ABC):
    @abstractmethod
    def retry_policy(self, dispatch: Dispatch) -> RetryPolicy: ...

    @abstractmethod
    def send(self, dispatch: Dispatch) -> Outcome:
        """One attempt, outside any transaction."""


class CustomerDestination(Destination):
    @abstractmethod
    def sends_on(self, channel: str) -> bool:
        """False where customers fetch their messages themselves, as in the API and the chat."""

    @abstractmethod
    def takes_copies(self, channel: str) -> bool: ...

    @abstractmethod
    def requests_at_once(self, account_id: int) -> int: ...

    @abstractmethod
    def check_files(self, channel: str, files: Sequence[Upload]) -> None: ...

    @abstractmethod
    def parts(self, message: Message) -> list[Part]: ...

    @abstractmethod
    def status_changed(self, conversation: Conversation, message: Message) -> None:
        """One of the message's parts has a new status. The conversation is locked."""


webhooks: Destination
customers: CustomerDestination


def register(*, to_webhooks: Destination, to_customers: CustomerDestination) -> None:
    global webhooks, customers
    webhooks, customers = to_webhooks, to_customers


def destination_of(dispatch: Dispatch) -> Destination:
    return webhooks if dispatch.webhook_id else customers
