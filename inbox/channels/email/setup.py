"""Tries a mailbox's settings, and says which one is wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _

from inbox.channels.adapter import CallFailed, WrongSetting
from inbox.channels.email.incoming.fetching import cursor_of_now
from inbox.channels.email.mailbox import Mailbox, Provider, Security, Server
from inbox.channels.email.servers import oauth, smtp
from inbox.models import Breakage
from inbox.outbox.outcomes import Problem

CHECK_SECONDS = 12
LOGINS = {Problem.IMAP_LOGIN: Breakage.IMAP_LOGIN, Problem.SMTP_LOGIN: Breakage.SMTP_LOGIN}


def check(mailbox: Mailbox) -> dict[str, Any] | None:
    """Returns the cursor from which its mail is new."""
    _require_settings(mailbox)
    if mailbox.oauth:
        _check_sign_in(mailbox)
    cursor = None
    if mailbox.imap:
        with _blaming("imap", mailbox.imap, mailbox):
            cursor = cursor_of_now(mailbox, CHECK_SECONDS)
    if mailbox.smtp:
        with _blaming("smtp", mailbox.smtp, mailbox):
            smtp.try_sender(mailbox, CHECK_SECONDS)
    return cursor


def check_change(before: Mailbox, after: Mailbox) -> None:
    """Otherwise an admin could have a password that they never knew sent to their own server."""
    secret = "oauth_client_secret" if after.oauth else "password"
    has_moved = not _destinations(after) <= _destinations(before)
    if has_moved and before.secrets.get(secret) and not after.secrets.get(secret):
        raise WrongSetting(_("Enter it again, since the server has changed."), secret)


def _destinations(mailbox: Mailbox) -> set[tuple[str, bool]]:
    servers = filter(None, [mailbox.imap, mailbox.smtp])
    return {(server.host, server.security == Security.NONE) for server in servers}


def _require_settings(mailbox: Mailbox) -> None:
    given = {"smtp_host": bool(mailbox.smtp)}
    if mailbox.oauth:
        given["oauth_client_id"] = bool(mailbox.option("oauth_client_id"))
        given["oauth_client_secret"] = bool(mailbox.secrets["oauth_client_secret"])
    elif mailbox.imap:
        given["password"] = bool(mailbox.secrets["password"])
    for field in (name for name, is_given in given.items() if not is_given):
        raise WrongSetting(_("This field is required."), field)


def _check_sign_in(mailbox: Mailbox) -> None:
    try:
        oauth.access_token(mailbox)
    except CallFailed as failure:
        if failure.outcome.problem != Problem.SIGN_IN:
            raise WrongSetting(str(Problem.OUTAGE.label), "provider") from None
        message = _with_details(_("The refresh token is missing or was refused."), failure)
        raise WrongSetting(message, "oauth_refresh_token", Breakage.SIGN_IN) from None


@contextmanager
def _blaming(protocol: str, server: Server, mailbox: Mailbox) -> Iterator[None]:
    try:
        yield
    except CallFailed as failure:
        problem = Problem(failure.outcome.problem)
        words = {"protocol": protocol.upper(), "server": server, "username": mailbox.username}
        field = f"{protocol}_host"
        if problem in LOGINS:
            message = _("The %(protocol)s server %(server)s refused the login of %(username)s.")
            field = "username" if mailbox.oauth else "password"
        elif problem == Problem.NO_ANSWER:
            message = _(
                "The %(protocol)s server %(server)s did not answer as expected. "
                "Check the port and the encryption."
            )
        else:
            message = _("The %(protocol)s server %(server)s cannot be used. %(why)s")
            field = f"{protocol}_security" if problem == Problem.NO_TLS else field
        if mailbox.provider != Provider.OTHER and problem not in LOGINS:
            field = "provider"
        message = _with_details(message % (words | {"why": problem.label}), failure)
        raise WrongSetting(message, field, LOGINS.get(problem, "")) from None


def _with_details(message: str, failure: CallFailed) -> str:
    return f"{message} “{failure.outcome.details}”" if failure.outcome.details else message
