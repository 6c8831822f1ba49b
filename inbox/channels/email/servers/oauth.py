"""Access tokens for a mailbox that signs in with Google or Microsoft (RFC 6749, with PKCE)."""

import base64
import hashlib
import json
import time
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlencode

from django.db import DatabaseError

from inbox.channels import accounts
from inbox.channels.adapter import CallFailed
from inbox.channels.email.mailbox import Mailbox
from inbox.channels.email.servers.connecting import in_words
from inbox.models import Delivery
from inbox.outbox.outcomes import Problem
from inbox.outbox.queue import REQUEST_SECONDS
from tenants.lib import http

MAX_REPLY_BYTES = 100_000
# So that a token does not expire between here and the login.
MARGIN_SECONDS = 120

# By address: the secrets that it was got with, the token, and when to stop using it.
_tokens: dict[str, tuple[str, str, float]] = {}


def authorization_url(mailbox: Mailbox, redirect_uri: str, state: str, verifier: str) -> str:
    assert mailbox.oauth
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
    query = mailbox.oauth.parameters | {
        "response_type": "code",
        "client_id": mailbox.option("oauth_client_id"),
        "redirect_uri": redirect_uri,
        "scope": mailbox.oauth.scope,
        "login_hint": mailbox.username,
        "state": state,
        "code_challenge": challenge.rstrip(b"=").decode(),
        "code_challenge_method": "S256",
    }
    return f"{_in_tenant(mailbox.oauth.authorization_url, mailbox)}?{urlencode(query)}"


def refresh_token_for(mailbox: Mailbox, redirect_uri: str, code: str, verifier: str) -> str:
    grant = {"code": code, "redirect_uri": redirect_uri, "code_verifier": verifier}
    if token := _request(mailbox, grant_type="authorization_code", **grant).get("refresh_token"):
        return str(token)
    raise CallFailed(Delivery.FAILED, Problem.SIGN_IN)


def access_token(mailbox: Mailbox) -> str:
    refresh_token = mailbox.secrets["oauth_refresh_token"]
    if not refresh_token:
        raise CallFailed(Delivery.FAILED, Problem.SIGN_IN)
    made_with, token, good_until = _tokens.get(mailbox.address, ("", "", 0))
    if made_with == _digest(mailbox) and time.monotonic() < good_until:
        return token
    reply = _request(mailbox, grant_type="refresh_token", refresh_token=refresh_token)
    if (renewed := str(reply.get("refresh_token") or refresh_token)) != refresh_token:
        _keep(mailbox, renewed)
    lifetime = reply["expires_in"] if isinstance(reply.get("expires_in"), int) else 0
    token = str(reply["access_token"])
    _tokens[mailbox.address] = _digest(mailbox), token, time.monotonic() + lifetime - MARGIN_SECONDS
    return token


def forget_token(mailbox: Mailbox) -> None:
    _tokens.pop(mailbox.address, None)


def _keep(mailbox: Mailbox, renewed: str) -> None:
    """Microsoft's expire after 90 days, and each use gives a new one."""
    if mailbox.account_id:
        old = mailbox.secrets["oauth_refresh_token"]
        with suppress(DatabaseError):  # the old one goes on working
            accounts.renew_secret(mailbox.account_id, "oauth_refresh_token", old, renewed)
            mailbox.secrets["oauth_refresh_token"] = renewed


def _request(mailbox: Mailbox, **form: str) -> dict[str, Any]:
    assert mailbox.oauth
    form["client_id"] = mailbox.option("oauth_client_id")
    form["client_secret"] = mailbox.secrets["oauth_client_secret"]
    try:
        response = http.request(
            "POST",
            _in_tenant(mailbox.oauth.token_url, mailbox),
            headers={"Content-Type": "application/x-www-form-urlencoded"},
            body=urlencode(form).encode(),
            seconds=REQUEST_SECONDS,
            max_bytes=MAX_REPLY_BYTES,
            public_only=False,  # the address is ours, and not a user's
        )
        reply = dict(json.loads(response.body))
    except (http.NotConnected, http.NoAnswer, ValueError, TypeError):
        raise CallFailed(Delivery.PENDING, Problem.OUTAGE) from None
    if response.status in (400, 401):
        said = in_words(reply.get("error_description") or reply.get("error", ""))
        raise CallFailed(Delivery.FAILED, Problem.SIGN_IN, details=said)
    if "access_token" not in reply:
        raise CallFailed(Delivery.PENDING, Problem.OUTAGE, response.status)
    return reply


def _in_tenant(url: str, mailbox: Mailbox) -> str:
    return url.format(tenant=quote(mailbox.option("oauth_tenant") or "common", safe=""))


def _digest(mailbox: Mailbox) -> str:
    used = [mailbox.provider, mailbox.option("oauth_client_id"), sorted(mailbox.secrets.items())]
    return hashlib.sha256(json.dumps(used).encode()).hexdigest()
