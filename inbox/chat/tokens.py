"""Reads the JWT with which a website says which of its customers is at the chat."""

import time
from typing import Any

import jwt
from django.utils.translation import gettext as _

from inbox.chat.secret import secret_of
from inbox.contacts.attributes import bounded, flatten
from inbox.contacts.identities import Sender
from inbox.models import Channel
from tenants.errors import Refused
from tenants.lib.secrets import Unreadable, decrypt
from tenants.lib.text import LONGEST_ID, storable
from tenants.scope import tenant

# It travels in a header, and proxies refuse those of over 8 KB.
LONGEST_TOKEN = 6000
OPTIONS: Any = {
    "require": ["exp", "sub"],
    "verify_sub": False,  # which would refuse a number
    "verify_iat": False,  # the website's clock may be ahead
    "verify_nbf": False,  # checked below, since PyJWT's leeway would also extend `exp`
    "verify_aud": False,
    "verify_jti": False,
}
# Some libraries set `nbf` to the moment of signing, by the website's clock.
CLOCK_SLACK_SECONDS = 300


class BadToken(Refused):
    """Its code is for the website's developer, and its message for the customer."""

    status = 401

    def __init__(self, code: str) -> None:
        if code == "token_expired":
            super().__init__(
                code, _("Your session has expired. Reload the page, or sign in again.")
            )
        else:
            super().__init__(code, _("We could not confirm who you are."))


def customer_in(token: str, organization_id: int) -> Sender:
    claims = _claims_of(token, organization_id)
    sub = str(claims["sub"]).strip() if type(claims["sub"]) in (str, int) else ""
    if not 0 < len(sub) <= LONGEST_ID or storable(sub) != sub:
        raise BadToken("invalid_sub")
    attributes = claims.get("attributes")
    return Sender(
        Channel.CHAT.value,
        sub,
        name=_text(claims.get("name"))[:200],
        email=email if len(email := _text(claims.get("email"))) <= 254 else "",
        attributes=bounded(flatten(attributes)) if isinstance(attributes, dict) else {},
        is_vouched=True,
    )


def _claims_of(token: str, organization_id: int) -> dict[str, Any]:
    if len(token) > LONGEST_TOKEN:
        raise BadToken("token_too_long")
    with tenant(organization_id):
        stored = secret_of(organization_id)
    if stored is None:
        raise BadToken("no_chat_secret")
    try:
        claims = jwt.decode(token, decrypt(stored.sealed_secret), ["HS256"], OPTIONS)
        if int(claims.get("nbf", 0)) > time.time() + CLOCK_SLACK_SECONDS:
            raise jwt.ImmatureSignatureError
        return claims
    except Unreadable:
        raise BadToken("no_chat_secret") from None
    except jwt.ExpiredSignatureError:
        raise BadToken("token_expired") from None
    except jwt.InvalidSignatureError:
        raise BadToken("wrong_signature") from None
    except jwt.MissingRequiredClaimError as error:
        raise BadToken(f"missing_{error.claim}") from None
    except (jwt.InvalidTokenError, ValueError, TypeError, OverflowError, RecursionError):
        raise BadToken("invalid_token") from None


def _text(claim: Any) -> str:
    return storable(claim).strip() if isinstance(claim, str) else ""
