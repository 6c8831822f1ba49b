"""Chatwoot's conversations and messages, as much of them as is kept."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import unquote

from django.utils import timezone

from inbox.imports.chatwoot.lists import id_of
from inbox.models import Author, Kind, Priority, Status
from tenants.lib.lenient_json import LenientJson
from tenants.lib.text import storable

STATUSES = {"resolved": Status.RESOLVED, "snoozed": Status.SNOOZED}
PRIORITIES = {"low": Priority.LOW, "high": Priority.HIGH, "urgent": Priority.URGENT}
INCOMING, ACTIVITY = ("0", "incoming"), ("2", "activity")
# These attachments are no files.
IN_WORDS = ("location", "fallback", "contact", "embed")
LONGEST_SUBJECT = 500


@dataclass(frozen=True)
class Thread:
    id: int
    contact_id: int
    channel: str
    subject: str
    status: Status
    priority: Priority
    snoozed_until: datetime | None
    assignee_id: int
    assignee_email: str
    labels: tuple[str, ...]
    created_at: datetime | None
    active_at: datetime | None
    newest_message_ids: frozenset[int]


@dataclass(frozen=True)
class RemoteFile:
    url: str
    name: str


@dataclass(frozen=True)
class Said:
    id: int
    author: Author
    kind: Kind
    text: str
    private: bool
    sent_at: datetime | None
    agent_id: int
    agent_name: str
    had_failed: bool
    files: tuple[RemoteFile, ...]


def read_thread(record: LenientJson) -> Thread:
    meta = record["meta"]
    newest = [*record["messages"].each(), record["last_non_activity_message"]]
    return Thread(
        id=id_of(record),
        contact_id=id_of(meta["sender"]),
        channel=meta["channel"].text(),
        subject=record["additional_attributes"]["mail_subject"].text(LONGEST_SUBJECT),
        # A pending one was with a bot there. Here it is the team's.
        status=STATUSES.get(record["status"].text(), Status.OPEN),
        priority=PRIORITIES.get(record["priority"].text(), Priority.NORMAL),
        snoozed_until=moment_in(record["snoozed_until"]),
        assignee_id=id_of(meta["assignee"]),
        assignee_email=meta["assignee"]["email"].text().lower(),
        labels=tuple(filter(None, (label.text() for label in record["labels"].each()))),
        created_at=_past_moment_in(record["created_at"]),
        active_at=_past_moment_in(record["last_activity_at"] or record["timestamp"]),
        newest_message_ids=frozenset(filter(None, map(id_of, newest))),
    )


def read_message(record: LenientJson) -> Said:
    direction, sender = record["message_type"].text(), record["sender"]
    is_activity, is_private = direction in ACTIVITY, record["private"].value is True
    author = Author.CUSTOMER if direction in INCOMING else Author.OPERATOR
    attachments = record["attachments"].each()
    in_words = [_words_of(each) for each in attachments if each["file_type"].text() in IN_WORDS]
    is_an_agents = author == Author.OPERATOR and sender["type"].text().lower() in ("user", "")
    return Said(
        id=id_of(record),
        author=Author.SYSTEM if is_activity else author,
        kind=Kind.ACTIVITY if is_activity else Kind.TEXT,
        text="\n".join(filter(None, [record["content"].text(), *in_words])),
        private=is_private or is_activity,
        sent_at=_past_moment_in(record["created_at"]),
        agent_id=id_of(sender) if is_an_agents else 0,
        agent_name=sender["name"].text(200) if author == Author.OPERATOR else "",
        had_failed=record["status"].text() == "failed",
        files=tuple(_file(a) for a in attachments if a["file_type"].text() not in IN_WORDS),
    )


def moment_in(value: LenientJson) -> datetime | None:
    """Chatwoot gives most times in seconds, with 0 for none, and some in ISO 8601."""
    with suppress(ValueError, OverflowError, OSError):
        seconds = float(value.text())
        return datetime.fromtimestamp(seconds, UTC) if seconds > 0 else None
    with suppress(ValueError):
        moment = datetime.fromisoformat(value.text())
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _past_moment_in(value: LenientJson) -> datetime | None:
    moment = moment_in(value)
    return moment and min(moment, timezone.now())


def _words_of(attachment: LenientJson) -> str:
    place = [attachment[name].text() for name in ("coordinates_lat", "coordinates_long")]
    words = [attachment["fallback_title"].text(), ", ".join(filter(None, place))]
    return " ".join(filter(None, [*words, attachment["data_url"].text()]))


def _file(attachment: LenientJson) -> RemoteFile:
    url = attachment["data_url"].text()
    name = storable(unquote(url.partition("?")[0].rpartition("/")[2]))[-200:]
    return RemoteFile(url, name or "file")
