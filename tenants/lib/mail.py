"""The installation's own mail. Sending says whether a mail left, surely did not, or may have."""

import contextlib
import re
import smtplib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from email.utils import make_msgid, parseaddr
from enum import StrEnum

import structlog
from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

log = structlog.get_logger(__name__)

# The standard also allows quotes, routes and encoded words. With those, one mailbox has endless
# spellings, and a limit for each address would hold nobody back.
PLAIN_ADDRESS = re.compile(r"[A-Za-z0-9_+'&=-]+(\.[A-Za-z0-9_+'&=-]+)*@[\w-]+(\.[\w-]+)+")


class Outcome(StrEnum):
    SENT = "sent"
    NOT_YET = "not_yet"  # it did not leave, and may if it is tried again
    REFUSED = "refused"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Letter:
    to: str
    subject: str  # our own words only: what a user wrote belongs in the paragraphs
    paragraphs: Iterable[str]


def is_on() -> bool:
    return bool(settings.EMAIL_HOST)


def link_to(path: str) -> str:
    """Never from a request's Host header, which its sender chooses."""
    return f"{settings.PUBLIC_URL or settings.LOCAL_URL}{path}"


def mailbox_of(address: str) -> str:
    """What to count mails under. Many providers ignore dots, and whatever follows a plus."""
    name, _at, domain = address.lower().rpartition("@")
    with contextlib.suppress(UnicodeError):
        domain = domain.encode("idna").decode()
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"


def send(letter: Letter, *, may_leave: Callable[[], bool] = lambda: True) -> Outcome:
    """`may_leave` is asked once the server is ready, at the last moment when nothing has left."""
    if not PLAIN_ADDRESS.fullmatch(letter.to):
        return Outcome.REFUSED
    server = EmailBackend()
    try:
        try:
            connect(server)
        except OSError as error:
            return _failed(Outcome.NOT_YET, error)
        return _hand_over(letter, server) if may_leave() else Outcome.NOT_YET
    finally:
        with contextlib.suppress(OSError):  # a lost goodbye changes no outcome
            server.close()


def connect(server: EmailBackend) -> None:
    server.open()
    assert server.connection
    server.connection.ehlo_or_helo_if_needed()


def _hand_over(letter: Letter, server: EmailBackend) -> Outcome:
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {
        "Auto-Submitted": "auto-generated",
        "X-Auto-Response-Suppress": "All",  # Exchange's word for the same
        "Message-ID": make_msgid(domain=domain),
    }
    body = "\n\n".join(letter.paragraphs) + "\n"
    try:
        server.send_messages([EmailMessage(letter.subject, body, to=[letter.to], headers=headers)])
    except ValueError as error:  # a domain that has no spelling in ASCII
        return _failed(Outcome.REFUSED, error)
    except OSError as error:
        outcomes = {4: Outcome.NOT_YET, 5: Outcome.REFUSED}
        return _failed(outcomes.get(_code_in(error) // 100, Outcome.UNKNOWN), error)
    return Outcome.SENT


def _code_in(error: Exception) -> int:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return max(code for code, _words in error.recipients.values())
    return error.smtp_code if isinstance(error, smtplib.SMTPResponseException) else 0


def _failed(outcome: Outcome, error: Exception) -> Outcome:
    # Not the server's words, which often quote the address.
    cause = {"error_type": type(error).__name__, "code": _code_in(error)}
    log.warning("mail_failed", outcome=outcome.value, **cause)
    return outcome
