"""Encrypts stored secrets, with a key derived from SECRET_KEY, which no database dump holds."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac


class Unreadable(Exception):
    """Encrypted under another secret key, as after a restore on another machine."""


def encrypt(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode()


def decrypt(encrypted: str) -> str:
    try:
        return _cipher().decrypt(encrypted).decode()
    except InvalidToken:
        raise Unreadable from None


def _cipher() -> Fernet:
    # Stored secrets depend on this salt, so it can never change.
    key = salted_hmac("balcao.sealing", "", settings.SECRET_KEY, algorithm="sha256")
    return Fernet(base64.urlsafe_b64encode(key.digest()))
