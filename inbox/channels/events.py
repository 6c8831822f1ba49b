"""What a channel can tell us, in the same terms for all of them. Each is stored as JSON."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class RemoteFile:
    id: str  # whatever the adapter's `download` needs to fetch it
    name: str = ""
    content_id: str = ""  # for a picture that the message's HTML shows


@dataclass(kw_only=True)
class Inbound:
    """A customer's message."""

    external_id: str
    timestamp: int
    sender_ids: list[str]  # every name the channel has for this person, the most lasting first
    reply_to: str
    name: str = ""
    phone: str = ""
    email: str = ""
    is_vouched: bool = False  # where anyone can claim an id: whether this one was proved
    subject: str = ""
    thread_id: str = ""  # a customer has one open conversation for each
    text: str = ""
    files: list[RemoteFile] = field(default_factory=list)
    # The first of `files`, which is all that a channel with one file to a message need give.
    media_id: str = ""
    file_name: str = ""
    refers_to: str = ""  # the external id of the message that it quotes or reacts to
    origin: str = ""  # the ad or the product that it was written from, in words
    wants_answer: bool = True
    for_a_person: str = ""  # why the AI must leave it to the team, in words
    quoted: str = ""  # the part that is shown folded
    details: dict[str, Any] = field(default_factory=dict)  # for the adapter's own later use

    def __post_init__(self) -> None:
        if self.files:
            self.media_id, self.file_name = self.files[0].id, self.files[0].name
        elif self.media_id:
            self.files = [RemoteFile(self.media_id, self.file_name)]


class Echo(Inbound):
    """What the team wrote to a customer elsewhere, as on a phone. The ids are the customer's."""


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
    details: str = ""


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


Event = Inbound | Echo | Receipt | Renumbering


@dataclass(frozen=True, kw_only=True)
class Update:
    """What one request or one poll says about one of our addresses."""

    account_id: str  # its external id; empty for the account that was called or polled
    parent_id: str = ""
    address: str = ""
    events: list[Event] = field(default_factory=list)
    templates_changed: bool = False
    # Files that came with the events and need no download, by their id.
    contents: dict[str, bytes] = field(default_factory=dict)
    # Of a poll: what it saw, to be kept as `Fingerprint` rows, and whether it left some for later.
    fingerprints: list[str] = field(default_factory=list)
    has_more: bool = False
