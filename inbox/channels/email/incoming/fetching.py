"""Finds the mail that is new in an IMAP inbox, and changes nothing there.

The cursor is the last UID that was read. When the server numbers its mail anew, every mail is
looked at again, and those seen before are known by their fingerprints.
"""

import hashlib
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any, cast

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError

from inbox.channels.email.incoming import reading
from inbox.channels.email.incoming.head import Head
from inbox.channels.email.limits import MAX_MAIL_BYTES
from inbox.channels.email.mailbox import Mailbox
from inbox.channels.email.servers import imap
from inbox.channels.events import Inbound, Update
from inbox.models import Channel, ChannelAccount, Fingerprint
from inbox.signals import ask_if_erased

SESSION_SECONDS = 120
# A poll hands over what it has after this long or this much, and the next one follows at once.
BATCH_SECONDS = 5
BATCH_BYTES = 20 * 1024 * 1024
SUMMARIES_AT_ONCE = 500
ATTEMPTS_AT_ONE_MAIL = 3
NOTED_AT_CONNECTING = 50
# How far behind ours the server's clock may be.
CLOCK_MARGIN_SECONDS = 3600
SUMMARY = [
    "INTERNALDATE",
    "RFC822.SIZE",
    "BODY.PEEK[HEADER.FIELDS (MESSAGE-ID FROM REPLY-TO DATE SUBJECT)]",
    "BODY.PEEK[TEXT]<0.1024>",
]


@dataclass(frozen=True)
class Cursor:
    username: str
    host: str
    validity: int
    last_uid: int
    # Mail up to this UID was there before connecting, and has no fingerprint yet.
    old_through: int
    connected_at: int
    restored_at: int = 0  # when Balcão was last restored from a backup
    # Up to this UID, mail was numbered anew and is being looked at again.
    again_through: int = 0
    # After a failure, ever fewer mails are asked for, until the one that causes it stands alone.
    at_once: int = 0
    failures: int = 0
    # The fingerprints of the last mails before connecting, whose dates are too close to tell by.
    last_old: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Summary:
    uid: int
    size: int
    arrived_at: int
    headers: bytes
    fingerprint: str


def cursor_of_now(mailbox: Mailbox, seconds: float) -> dict[str, Any]:
    with imap.session(mailbox, seconds) as client:
        cursor = _start(client, mailbox)
        noted, cursor = _note_old(client, cursor, NOTED_AT_CONNECTING)
    return asdict(replace(cursor, last_old=noted))


def fetch(mailbox: Mailbox, stored: dict[str, Any] | None) -> tuple[Update, dict[str, Any]]:
    with imap.session(mailbox, SESSION_SECONDS) as client:
        cursor = _resume(client, mailbox, Cursor(**stored)) if stored else _start(client, mailbox)
        # Asked for "n:*", a server gives its last mail even if that is below n.
        found = client.search(["UID", f"{cursor.last_uid + 1}:*"])
        update = Update(account_id="")
        if new := sorted(uid for uid in found if uid > cursor.last_uid):
            update, cursor = _take_new(client, mailbox, cursor, new)
        if not cursor.at_once:  # or else the session may have ended
            noted, cursor = _note_old(client, cursor, SUMMARIES_AT_ONCE)
            update.fingerprints.extend(noted)
    has_more = update.has_more or bool(cursor.old_through and not cursor.at_once)
    return replace(update, has_more=has_more), asdict(cursor)


def note_restore(accounts: QuerySet[ChannelAccount]) -> None:
    for account in accounts.filter(kind=Channel.EMAIL, poll_cursor__isnull=False):
        cursor = cast(dict[str, Any], account.poll_cursor) | {"restored_at": int(time.time())}
        accounts.filter(id=account.pk).update(poll_cursor=cursor)


def _was_erased(mail: Update) -> bool:
    ids = [inbound.external_id for inbound in cast(list[Inbound], mail.events)]
    return any(said for id in ids for _receiver, said in ask_if_erased.send(None, external_id=id))


def _leave_to_a_person(mail: Update) -> None:
    why = _("This e-mail came before a backup was restored, and may have been answered already.")
    for inbound in cast(list[Inbound], mail.events):
        inbound.for_a_person = inbound.for_a_person or why


def _start(client: IMAPClient, mailbox: Mailbox) -> Cursor:
    assert mailbox.imap
    inbox = client.select_folder("INBOX", readonly=True)
    last = inbox.get(b"UIDNEXT", 0) - 1
    if last < 0:
        last = max(client.search(["ALL"]), default=0)
    place = mailbox.username, mailbox.imap.host, inbox[b"UIDVALIDITY"]
    return Cursor(*place, last_uid=last, old_through=last, connected_at=int(time.time()))


def _resume(client: IMAPClient, mailbox: Mailbox, cursor: Cursor) -> Cursor:
    now = _start(client, mailbox)
    # One that is restored from a backup may keep its UIDVALIDITY, and count from further back.
    if (now.host, now.validity) == (
        cursor.host,
        cursor.validity,
    ) and now.last_uid >= cursor.last_uid:
        return cursor
    cursor = replace(cursor, host=now.host, validity=now.validity, again_through=now.last_uid)
    return replace(cursor, last_uid=0, old_through=0, at_once=0, failures=0)


def _take_new(
    client: IMAPClient, mailbox: Mailbox, cursor: Cursor, uids: list[int]
) -> tuple[Update, Cursor]:
    """A server refuses a damaged mail, or hangs up on it, with all that was asked for beside it."""
    batch = uids[: cursor.at_once or SUMMARIES_AT_ONCE]
    summaries: list[Summary] = []
    try:
        summaries = _summaries(client, batch)
        update, last = _read(client, mailbox, cursor, summaries, batch[-1])
    except (IMAPClientError, OSError):
        if len(batch) > 1:
            return Update(account_id="", has_more=True), replace(cursor, at_once=len(batch) // 2)
        if cursor.failures + 1 < ATTEMPTS_AT_ONE_MAIL:
            return Update(account_id=""), replace(cursor, at_once=1, failures=cursor.failures + 1)
        headers = (
            summaries[0].headers if summaries else f"X-UID: {cursor.validity} {batch[0]}".encode()
        )
        update, last = reading.read_withheld(headers, int(time.time())), batch[0]
    cursor = replace(cursor, last_uid=last, at_once=0, failures=0)
    return replace(update, has_more=last < uids[-1]), cursor


def _read(
    client: IMAPClient, mailbox: Mailbox, cursor: Cursor, summaries: list[Summary], last: int
) -> tuple[Update, int]:
    """With the last UID that it dealt with."""
    update = Update(account_id="")
    theirs = Fingerprint.objects.filter(account_id=mailbox.account_id)
    digests = [each.fingerprint for each in summaries]
    seen = {*cursor.last_old, *theirs.filter(digest__in=digests).values_list("digest", flat=True)}
    deadline, room = time.monotonic() + BATCH_SECONDS, BATCH_BYTES
    for summary in summaries:
        # As when somebody moves a mail back from the archive.
        is_old = summary.arrived_at < cursor.connected_at - CLOCK_MARGIN_SECONDS
        # Two of a form's mails can begin alike, and differ only where no fingerprint looks.
        is_distinctive = summary.uid <= cursor.again_through or Head(summary.headers).message_id
        if is_old or (summary.fingerprint in seen and is_distinctive):
            continue
        mail = _download(client, summary)
        if summary.arrived_at < cursor.restored_at:
            mail = Update(account_id="") if _was_erased(mail) else mail
            _leave_to_a_person(mail)
        update.events.extend(mail.events)
        update.contents.update(mail.contents)
        update.fingerprints.append(summary.fingerprint)
        room -= summary.size
        if room <= 0 or time.monotonic() > deadline:
            return update, summary.uid
    return update, last


def _note_old(client: IMAPClient, cursor: Cursor, count: int) -> tuple[list[str], Cursor]:
    """Fingerprints of mail from before connecting, newest first: the oldest is told by its date."""
    noted: list[str] = []
    if cursor.old_through:
        with suppress(IMAPClientError, OSError):  # a damaged mail must not stop it for good
            found = client.search(["UID", f"1:{cursor.old_through}"])
            old = sorted(uid for uid in found if uid <= cursor.old_through)
            cursor = replace(cursor, old_through=max(old[:-count], default=0))
            noted = [each.fingerprint for each in _summaries(client, old[-count:])]
    return noted, cursor


def _summaries(client: IMAPClient, uids: list[int]) -> list[Summary]:
    """Without those that somebody has just moved or deleted."""
    fetched = client.fetch(uids, SUMMARY)
    return [
        _summary(uid, items) for uid, items in sorted(fetched.items()) if b"RFC822.SIZE" in items
    ]


def _summary(uid: int, items: dict[bytes, Any]) -> Summary:
    headers, start = _section(items, b"BODY[HEADER"), _section(items, b"BODY[TEXT")
    # Servers differ in how they order and fold the headers.
    words = b" ".join([*sorted(headers.lower().split()), *start.split()])
    digest = hashlib.sha256(words).hexdigest()[:32]
    date = items.get(b"INTERNALDATE")  # None if the server's cannot be read
    arrived_at = int(date.timestamp() if date else time.time())
    return Summary(uid, items[b"RFC822.SIZE"], arrived_at, headers, digest)


def _download(client: IMAPClient, summary: Summary) -> Update:
    arrived_at = min(summary.arrived_at, int(time.time()))
    if summary.size > MAX_MAIL_BYTES:
        return reading.read_too_large(
            _fetch(client, summary, "HEADER") or summary.headers, arrived_at
        )
    if raw := _fetch(client, summary, ""):
        return reading.read(raw, arrived_at)
    return reading.read_withheld(summary.headers, arrived_at)


def _fetch(client: IMAPClient, summary: Summary, section: str) -> bytes:
    fetched = client.fetch([summary.uid], [f"BODY.PEEK[{section}]"])
    return _section(fetched.get(summary.uid, {}), b"BODY[")


def _section(items: dict[bytes, Any], start: bytes) -> bytes:
    return next((value or b"" for name, value in items.items() if name.startswith(start)), b"")
