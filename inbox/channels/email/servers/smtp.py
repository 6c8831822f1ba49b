"""Sending by SMTP, with each failure sorted by whether the mail may have left."""

import base64
import smtplib
import socket
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from inbox.channels.adapter import CallFailed
from inbox.channels.email.mailbox import Mailbox, Security, Server
from inbox.channels.email.servers import oauth
from inbox.channels.email.servers.connecting import connected, in_words
from inbox.models import Delivery
from inbox.outbox.outcomes import Problem
from tenants.lib import sockets

SENDING_SECONDS = 45
LOGIN_REFUSALS = (530, 534, 535, 538)
CHALLENGE = 334
END_OF_MAIL = b"\r\n.\r\n"


class _Client(smtplib.SMTP):
    has_sent_the_end = False

    def __init__(self, connection: socket.socket, server: Server, domain: str) -> None:
        self._connection = connection
        super().__init__(server.host, server.port, local_hostname=domain)

    def _get_socket(self, *args: Any) -> socket.socket:
        return self._connection

    def send(self, data: Any) -> None:
        self.has_sent_the_end |= isinstance(data, bytes) and data.endswith(END_OF_MAIL)
        super().send(data)


def try_sender(mailbox: Mailbox, seconds: float) -> None:
    """Goes as far as it can without sending anything."""
    with _session(mailbox, seconds) as client:
        _expect_success(*client.mail(mailbox.address))
        code, reply = client.rcpt(mailbox.address)  # some servers ask for a login only here
        if code in LOGIN_REFUSALS:
            raise _failure(code, reply, Problem.SMTP_LOGIN)


def send(mailbox: Mailbox, mail: bytes, recipient: str, copies: Sequence[str]) -> list[str]:
    """Returns the copies' addresses that the server refused."""
    with _session(mailbox, SENDING_SECONDS) as client:
        is_international = not recipient.isascii()
        if is_international and not client.has_extn("smtputf8"):
            raise CallFailed(Delivery.FAILED, Problem.ADDRESS)
        _expect_success(*client.mail(mailbox.address, ["SMTPUTF8"] if is_international else []))
        _expect_success(*client.rcpt(recipient), problem=Problem.ADDRESS)
        refused = [address for address in copies if not _is_success(client.rcpt(address)[0])]
        try:
            _expect_success(*client.data(mail))
        except smtplib.SMTPServerDisconnected:
            if client.has_sent_the_end:
                raise CallFailed(Delivery.UNKNOWN, Problem.NO_ANSWER) from None
            raise
    return refused


@contextmanager
def _session(mailbox: Mailbox, seconds: float) -> Iterator[_Client]:
    assert mailbox.smtp
    token = oauth.access_token(mailbox) if mailbox.oauth else ""
    domain = mailbox.address.rpartition("@")[2]
    with connected(mailbox.smtp, seconds) as connection:
        try:
            with closing(_Client(connection, mailbox.smtp, domain)) as client:
                client.ehlo_or_helo_if_needed()
                if mailbox.smtp.security == Security.STARTTLS:
                    if not client.has_extn("starttls"):
                        raise CallFailed(Delivery.FAILED, Problem.NO_TLS)
                    client.starttls(context=sockets.tls_context())
                    client.ehlo_or_helo_if_needed()
                _log_in(client, mailbox, token)
                yield client
                with suppress(OSError):  # the work is done, whatever it answers
                    client.putcmd("quit")
        except smtplib.SMTPResponseException as error:
            raise _failure(error.smtp_code, error.smtp_error, Problem.REFUSED) from None


def _log_in(client: _Client, mailbox: Mailbox, token: str) -> None:
    """smtplib's own login takes only ASCII, and repeats a wrong password for each mechanism."""
    username, password = mailbox.username, mailbox.secrets["password"]
    offered = client.esmtp_features.get("auth", "").upper().split()
    if token:
        code, reply = _authenticate(client, "XOAUTH2", f"user={username}\1auth=Bearer {token}\1\1")
    elif not password or not offered:
        return  # a server that wants a login then refuses the sender
    elif "PLAIN" in offered:
        code, reply = _authenticate(client, "PLAIN", f"\0{username}\0{password}")
    else:
        code, reply = client.docmd("AUTH", "LOGIN")
        for answer in (username, password):
            if code == CHALLENGE:
                code, reply = client.docmd(_encoded(answer))
    if not _is_success(code):
        oauth.forget_token(mailbox)
        raise _failure(code, reply, Problem.SMTP_LOGIN)


def _authenticate(client: _Client, mechanism: str, proof: str) -> tuple[int, bytes]:
    code, reply = client.docmd("AUTH", f"{mechanism} {_encoded(proof)}")
    # XOAUTH2 explains a refusal in a challenge, and gives its verdict after an empty line.
    return client.docmd("") if code == CHALLENGE else (code, reply)


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _is_success(code: int) -> bool:
    return 200 <= code < 300


def _expect_success(code: int, reply: bytes, problem: Problem = Problem.REFUSED) -> None:
    if not _is_success(code):
        raise _failure(code, reply, problem)


def _failure(code: int, reply: bytes | str, problem: Problem) -> CallFailed:
    details = in_words(reply)
    if code < 0:  # no SMTP reply at all
        return CallFailed(Delivery.UNKNOWN, Problem.NO_ANSWER)
    if code < 500:
        return CallFailed(Delivery.PENDING, Problem.OUTAGE, code, details=details)
    problem = Problem.SMTP_LOGIN if code in LOGIN_REFUSALS else problem
    return CallFailed(Delivery.FAILED, problem, code, details=details)
