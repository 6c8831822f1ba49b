"""A logged-in IMAP session."""

import imaplib
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError
from imapclient.imapclient import SENT

from inbox.channels.adapter import CallFailed
from inbox.channels.email.mailbox import Mailbox, Security, Server
from inbox.channels.email.servers import oauth
from inbox.channels.email.servers.connecting import connected, in_words
from inbox.models import Delivery
from inbox.outbox.outcomes import Problem
from tenants.lib import sockets

# A login that is refused for one of these says nothing of the password (RFC 5530).
PASSING_TROUBLE = re.compile(r"\[(?:UNAVAILABLE|LIMIT|INUSE|SERVERBUG)\]|too many", re.IGNORECASE)
FILING_SECONDS = 15


class _OnSocket(imaplib.IMAP4):
    def __init__(self, connection: socket.socket, server: Server) -> None:
        self._connection = connection
        super().__init__(server.host, server.port)

    def _create_socket(self, timeout: float | None) -> socket.socket:
        return self._connection


class _Client(IMAPClient):
    """IMAPClient would make its own connection, to an address that nobody has checked."""

    def __init__(self, connection: socket.socket, server: Server) -> None:
        self._opened = _OnSocket(connection, server)
        super().__init__(server.host, server.port, ssl=server.security == Security.TLS)
        self._opened.debug = 0  # or the log could hold whole mails
        self.normalise_times = False

    def _create_IMAP4(self) -> imaplib.IMAP4:
        return self._opened


@contextmanager
def session(mailbox: Mailbox, seconds: float) -> Iterator[IMAPClient]:
    assert mailbox.imap
    token = oauth.access_token(mailbox) if mailbox.oauth else ""
    with connected(mailbox.imap, seconds) as connection:
        try:
            with _Client(connection, mailbox.imap) as client:
                if mailbox.imap.security == Security.STARTTLS:
                    if not client.has_capability("STARTTLS"):
                        raise CallFailed(Delivery.FAILED, Problem.NO_TLS)
                    client.starttls(sockets.tls_context())
                _log_in(client, mailbox, token)
                yield client
        except IMAPClientAbortError:
            raise CallFailed(Delivery.PENDING, Problem.NO_ANSWER) from None
        except IMAPClientError as error:
            raise CallFailed(Delivery.PENDING, Problem.REFUSED, details=_said(error)) from None


def file_as_sent(mailbox: Mailbox, mail: bytes) -> None:
    """So that people who read the mailbox itself see the reply."""
    with session(mailbox, FILING_SECONDS) as client:
        if folder := client.find_special_folder(SENT):
            client.append(folder, mail, flags=[r"\Seen"])


def _log_in(client: IMAPClient, mailbox: Mailbox, token: str) -> None:
    username, password = mailbox.username, mailbox.secrets["password"]
    try:
        if token:
            client.oauth2_login(username, token)
        elif (username + password).isascii():
            client.login(username, password)
        else:  # which the LOGIN command cannot carry
            client.plain_login(username, password)
    except LoginError as error:
        if isinstance(error.__context__, IMAPClientAbortError) or PASSING_TROUBLE.search(
            str(error)
        ):
            raise CallFailed(Delivery.PENDING, Problem.OUTAGE, details=_said(error)) from None
        oauth.forget_token(mailbox)
        raise CallFailed(Delivery.FAILED, Problem.IMAP_LOGIN, details=_said(error)) from None


def _said(error: Exception) -> str:
    # imaplib gives some replies as the repr of their bytes.
    return in_words(re.sub(r"^b(['\"])(.*)\1$", r"\2", str(error)))
