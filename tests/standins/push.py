"""A push service and the browsers behind it, written from RFCs 8030, 8291 and 8292.

It shares no library with the sender: PyJWT checks the token, and the decryption is its own.
"""

import json
import os
import re
import time

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from jwt.utils import base64url_decode, base64url_encode

from tests.standins.server import Response, StandIn, require


def _point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


class Device:
    """`alerts` has what it was sent. Each request takes the next item of `script`."""

    def __init__(self, endpoint, server_key):
        self.server_key, self.alerts, self.script = server_key, [], []
        self._key, self._secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._public = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.subscription = {
            "endpoint": endpoint,
            "p256dh": base64url_encode(self._public).decode(),
            "auth": base64url_encode(self._secret).decode(),
        }

    @property
    def bodies(self):
        return [alert["body"] for alert in self.alerts]

    def decrypt(self, content):
        salt, sender, record = content[:16], content[21:86], content[86:]
        require(content[20] == 65 and len(record) <= int.from_bytes(content[16:20]), "one record")
        shared = self._key.exchange(ec.ECDH(), _point(sender))
        info = b"WebPush: info\0" + self._public + sender
        material = HKDF(SHA256(), 32, self._secret, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        plain = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        require(plain.endswith(b"\2"), "not the last record")
        return json.loads(plain[:-1])


class PushService(StandIn):
    def __init__(self):
        super().__init__()
        self.devices = {}

    def new_device(self, server_key):
        path = f"/push/{len(self.devices)}"
        self.devices[path] = Device(self.url + path, server_key)
        return self.devices[path]

    def route(self, request):
        device, headers = self.devices[request.path], request.headers
        token, key = re.fullmatch(
            r"vapid t=([\w.-]+), ?k=([\w-]+)", headers["authorization"]
        ).groups()
        require(key == device.server_key, "not the key that it subscribed with", 403)
        claims = jwt.decode(token, _point(base64url_decode(key)), ["ES256"], audience=self.url)
        require(claims["exp"] <= time.time() + 24 * 3600, "the token lasts too long", 403)
        require(claims["sub"].startswith(("mailto:", "https://")), "no contact", 403)
        require(
            headers["content-encoding"] == "aes128gcm" and headers["ttl"].isdecimal(), "headers"
        )
        require(re.fullmatch(r"[\w-]{1,32}", headers["topic"]), "a bad topic")
        require(len(request.content) <= 4096, "too large", 413)
        alert = device.decrypt(request.content)
        self.next_of(device.script)
        device.alerts.append(alert)
        return Response(b"", 201)

    def error(self, status, message, retry_after=None):
        return Response({}, status, {"Retry-After": retry_after} if retry_after else {})
