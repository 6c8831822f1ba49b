"""Turns an age file's header from one for a key into one for a passphrase, and back.

pyrage streams only to keys: with a passphrase it holds the whole file in memory. So it encrypts to
a one-off key, and the header is exchanged, as https://age-encryption.org/v1 lays it out.
"""

import base64
import hmac
import os
import re

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

VERSION = b"age-encryption.org/v1"
END = re.compile(rb"\n--- [A-Za-z0-9+/]{43}\n")
FOR_A_KEY = re.compile(rb"\n-> X25519 (\S{43})\n(\S{43})\n")
FOR_A_PASSPHRASE = re.compile(rb"\n-> scrypt ([A-Za-z0-9+/]{22}) (\d\d?)\n([A-Za-z0-9+/]{43})\n")
# scrypt takes 2 ** n kB: 128 MB, which a small server can spare. `age` itself reads up to 22.
WORK_FACTOR, LARGEST_WORK_FACTOR = 17, 22
BECH32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
ZERO_NONCE = bytes(12)


class Unopenable(Exception):
    """Its text completes a sentence that begins with the file's name."""


def for_passphrase(header: bytes, identity: str, passphrase: str) -> bytes:
    stanza = FOR_A_KEY.search(header)
    assert stanza
    share, body = map(_decode, stanza.groups())
    ours = _private_key(identity)
    shared = ours.exchange(X25519PublicKey.from_public_bytes(share))
    file_key = _key_cipher(shared, share, ours).decrypt(ZERO_NONCE, body, None)

    salt = os.urandom(16)
    body = _passphrase_cipher(passphrase, salt, WORK_FACTOR).encrypt(ZERO_NONCE, file_key, None)
    return _header(b"scrypt %s %d" % (_encode(salt), WORK_FACTOR), body, file_key)


def for_identity(header: bytes, identity: str, passphrase: str) -> bytes:
    file_key = _file_key(header, passphrase)
    ours, ephemeral = _private_key(identity), X25519PrivateKey.generate()
    share = ephemeral.public_key().public_bytes_raw()
    cipher = _key_cipher(ephemeral.exchange(ours.public_key()), share, ours)
    body = cipher.encrypt(ZERO_NONCE, file_key, None)
    return _header(b"X25519 " + _encode(share), body, file_key)


def _file_key(header: bytes, passphrase: str) -> bytes:
    stanza = FOR_A_PASSPHRASE.match(header, len(VERSION))
    if not stanza or not 0 < int(stanza[2]) <= LARGEST_WORK_FACTOR:
        raise Unopenable("is damaged, or encrypted to a key, which `age --decrypt` opens.")
    body = _decode(stanza[3])
    cipher = _passphrase_cipher(passphrase, _decode(stanza[1]), int(stanza[2]))
    try:
        file_key = cipher.decrypt(ZERO_NONCE, body, None)
    except InvalidTag:
        raise Unopenable("does not open with this BALCAO_BACKUP_PASSPHRASE.") from None
    if not hmac.compare_digest(
        header, _header(b"scrypt %s %s" % stanza.group(1, 2), body, file_key)
    ):
        raise Unopenable("has a damaged header.")
    return file_key


def _header(arguments: bytes, body: bytes, file_key: bytes) -> bytes:
    text = b"%s\n-> %s\n%s\n---" % (VERSION, arguments, _encode(body))
    mac = hmac.digest(HKDF(SHA256(), 32, b"", b"header").derive(file_key), text, "sha256")
    return b"%s %s\n" % (text, _encode(mac))


def _key_cipher(shared: bytes, share: bytes, ours: X25519PrivateKey) -> ChaCha20Poly1305:
    salt = share + ours.public_key().public_bytes_raw()
    return ChaCha20Poly1305(HKDF(SHA256(), 32, salt, VERSION + b"/X25519").derive(shared))


def _passphrase_cipher(passphrase: str, salt: bytes, work_factor: int) -> ChaCha20Poly1305:
    scrypt = Scrypt(VERSION + b"/scrypt" + salt, 32, n=2**work_factor, r=8, p=1)
    return ChaCha20Poly1305(scrypt.derive(os.fsencode(passphrase)))


def _private_key(identity: str) -> X25519PrivateKey:
    """AGE-SECRET-KEY-1, then five bits to a letter, then a checksum of six."""
    letters = identity.lower().rpartition("1")[2][:-6]
    bits = "".join(f"{BECH32.index(letter):05b}" for letter in letters)
    return X25519PrivateKey.from_private_bytes(int(bits[:256], 2).to_bytes(32))


def _encode(value: bytes) -> bytes:
    return base64.b64encode(value).rstrip(b"=")


def _decode(text: bytes) -> bytes:
    return base64.b64decode(text + b"==")
