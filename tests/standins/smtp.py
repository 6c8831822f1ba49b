"""A real SMTP server (aiosmtpd) on loopback, which keeps what it is given."""

import base64
import email
import email.policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.stack import free_port

KEEP_AND_HANG_UP = "keep and hang up"


class SmtpServer:
    """Each message takes the next item of `script`: a refusal like "451 Later", or a hang-up.

    With a password or a token it demands a login. `security` is "none", "starttls" or "tls".
    """

    username = "support@shop.example"

    def __init__(self, password=None, *, token=None, security="none", tls=None, port=None):
        self.password, self.token, self.port = password, token, port or free_port()
        self.script, self.envelopes, self.unknown_recipients = [], [], set()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self._options = {
            "none": {},
            "starttls": {"tls_context": tls, "require_starttls": True},
            "tls": {"ssl_context": tls},
        }[security]

    def __enter__(self):
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            server_hostname="mail.example",
            authenticator=self._check_password,
            auth_require_tls=False,
            **self._options,
        )
        self._controller.start()
        return self

    def __exit__(self, *error):
        self._controller.stop()

    @property
    def mails(self):
        return [
            email.message_from_bytes(each.content, policy=email.policy.default)
            for each in self.envelopes
        ]

    def _check_password(self, server, session, envelope, mechanism, given):
        expected = (self.username.encode(), (self.password or "").encode())
        is_right = bool(self.password) and (given.login, given.password) == expected
        return AuthResult(success=is_right, handled=False)

    async def auth_XOAUTH2(self, server, arguments):
        expected = f"user={self.username}\1auth=Bearer {self.token}\1\1"
        if base64.b64decode(arguments[1]).decode() == expected:
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')  # as Gmail does before it refuses
        return AuthResult(success=False, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if (self.password or self.token) and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if address in self.unknown_recipients:
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        step = self.script.pop(0) if self.script else None
        if step in (None, KEEP_AND_HANG_UP):
            self.envelopes.append(envelope)
        if step == KEEP_AND_HANG_UP:
            server.transport.abort()
        return step or "250 OK"
