"""A subscription belongs to a login. Whatever ends that login also silences its browser."""

from importlib import import_module
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from inbox.models import PushSubscription
from inbox.notifications.push.protocol import CURVE, from_base64, to_base64
from inbox.outbox.target_urls import check_url
from tenants.access import member_in_session
from tenants.errors import Refused
from tenants.lib.secrets import Unreadable, decrypt, encrypt
from tenants.models import Member
from tenants.postgres.locks import lock

MOST_DEVICES = 10
SECRET_BYTES = 16


@transaction.atomic
def subscribe(member: Member, session_key: str, *, endpoint: str, p256dh: str, auth: str) -> bool:
    """Returns whether it is new. Past the limit, the member's oldest gives way."""
    _check_endpoint(endpoint)
    public_key, secret = _keys_in(p256dh, auth)
    lock(f"push_subscriptions:{member.pk}")
    subscription, is_new = PushSubscription.objects.update_or_create(
        organization_id=member.organization_id,
        member=member,
        endpoint=endpoint,
        defaults={
            "public_key": public_key,
            "sealed_secret": encrypt(to_base64(secret)),
            "sealed_session_key": encrypt(session_key),
        },
    )
    others = PushSubscription.objects.filter(member=member).exclude(id=subscription.pk)
    for position, other in enumerate(others.order_by("-id"), 2):
        if position > MOST_DEVICES or _session_key_of(other) == session_key:
            other.delete()
    return is_new


def unsubscribe(member: Member, session_key: str) -> None:
    for subscription in PushSubscription.objects.filter(member=member):
        if _session_key_of(subscription) == session_key:
            subscription.delete()


def is_logged_in(subscription: PushSubscription) -> bool:
    """Not once its session has expired, moved to another organization or lost its password."""
    session = import_module(settings.SESSION_ENGINE).SessionStore(_session_key_of(subscription))
    return member_in_session(subscription.member.user, session) == subscription.member


def prune() -> None:
    for subscription in PushSubscription.objects.select_related("member__user"):
        if not is_logged_in(subscription):
            subscription.delete()


def _session_key_of(subscription: PushSubscription) -> str | None:
    try:
        return decrypt(subscription.sealed_session_key)
    except Unreadable:
        return None


def _check_endpoint(endpoint: str) -> None:
    check_url(endpoint)
    parts = urlsplit(endpoint)
    is_secure = parts.scheme == "https" or settings.ALLOW_PRIVATE_URLS
    if not is_secure or "[" in parts.netloc:  # a token cannot be signed for an IPv6 address
        raise _unusable("endpoint")


def _keys_in(p256dh: str, auth: str) -> tuple[bytes, bytes]:
    try:
        public_key, secret = from_base64(p256dh), from_base64(auth)
        ec.EllipticCurvePublicKey.from_encoded_point(CURVE, public_key)
    except ValueError:
        raise _unusable("p256dh") from None
    if len(secret) != SECRET_BYTES:
        raise _unusable("auth")
    return public_key, secret


def _unusable(field: str) -> Refused:
    return Refused("invalid", _("This browser’s push subscription cannot be used."), field)
