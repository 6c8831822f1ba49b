"""One push: encrypted for the browser (RFC 8291), signed by us (RFC 8292) and posted (RFC 8030)."""

import base64
import hashlib
import json
import time
from email.utils import parseaddr
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils.crypto import salted_hmac
from py_vapid import Vapid02

from inbox.models import PushSubscription
from inbox.notifications.actions import NEWS_FOR
from tenants.lib import http, mail
from tenants.lib.secrets import decrypt

CURVE = ec.SECP256R1()
TIMEOUT_SECONDS = 10
TOKEN_SECONDS = 12 * 3600


def to_base64(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def from_base64(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")


def public_key() -> str:
    """What a browser subscribes with. Its push service then takes only pushes that we signed."""
    point = _private_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return to_base64(point)


def post(subscription: PushSubscription, alert: dict[str, str]) -> http.Response:
    body = http_ece.encrypt(
        json.dumps(alert, ensure_ascii=False).encode(),
        private_key=ec.generate_private_key(CURVE),
        dh=bytes(subscription.public_key),
        auth_secret=from_base64(decrypt(subscription.sealed_secret)),
    )
    headers = {
        **_authorization(subscription.endpoint),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(int(NEWS_FOR.total_seconds())),
        "Urgency": "high",
        # A push that still waits for the device is replaced by a later one of the same topic.
        "Topic": to_base64(hashlib.sha256(alert["tag"].encode()).digest()[:24]),
    }
    return http.request(
        "POST",
        subscription.endpoint,
        headers=headers,
        body=body,
        seconds=TIMEOUT_SECONDS,
        max_bytes=0,
        public_only=not settings.ALLOW_PRIVATE_URLS,
    )


def _private_key() -> ec.EllipticCurvePrivateKey:
    """Derived from the secret key, so every process has it and so does a restored backup."""
    # Browsers' subscriptions depend on this salt. 31 bytes are always below the curve's order.
    seed = salted_hmac("balcao.vapid", "", algorithm="sha256").digest()[:31]
    return ec.derive_private_key(int.from_bytes(seed) + 1, CURVE)


def _authorization(endpoint: str) -> dict[str, str]:
    parts = urlsplit(endpoint)
    port = f":{parts.port}" if parts.port not in (None, http.PORTS[parts.scheme]) else ""
    claims = {
        "aud": f"{parts.scheme}://{parts.hostname}{port}",
        "sub": _contact(),
        "exp": int(time.time()) + TOKEN_SECONDS,
    }
    # The library's own check of `sub` refuses an address with a port.
    return Vapid02(_private_key(), {"no-strict": True}).sign(claims)


def _contact() -> str:
    """Whom a push service may write to. Some refuse a token that has none."""
    if settings.PUBLIC_URL and settings.PUBLIC_URL.scheme == "https":
        return str(settings.PUBLIC_URL)
    sender = parseaddr(settings.DEFAULT_FROM_EMAIL)[1] if mail.is_on() else "nobody@example.com"
    return f"mailto:{sender}"
