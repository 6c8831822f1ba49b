"""A visitor as the chat's page acts for them, in this process."""

import base64
import secrets
from functools import cache

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def file(name="tela.png", content=PNG):
    return SimpleUploadedFile(name, content)


@cache
def shared_client():
    """A new one takes a tenth of a second to start, and the chat sets no cookie for it to keep."""
    return Client(enforce_csrf_checks=True)


class Visitor:
    def __init__(self, slug="acme", *, site="", address="192.0.2.1", token=None):
        self.slug, self.site = slug, site
        self.token = secrets.token_hex(32) if token is None else token
        headers = {"X-Visitor": self.token, "Accept-Language": "en"}
        self.marks = {"headers": headers, "REMOTE_ADDR": address}

    def open_page(self):
        return shared_client().get(f"/chat/{self.slug}/", **self.marks)

    def get(self, path, **query):
        url = f"/chat/{self.slug}/{path}/"
        return shared_client().get(url, {"site": self.site, **query}, **self.marks)

    def post(self, path, **body):
        url = f"/chat/{self.slug}/{path}/?site={self.site}"
        return shared_client().post(url, body, **self.marks)

    def send(self, text="oi", **fields):
        return self.post("send", **{"text": text, "client_id": secrets.token_hex(8), **fields})

    def say(self, text="oi", **fields):
        """Returns the conversation's id."""
        response = self.send(text, **fields)
        assert response.status_code == 201, response.content
        return self.look()["conversation"]

    def look(self, **cursor):
        response = self.get("messages", **cursor)
        assert response.status_code == 200, response.content
        return response.json()

    def reads(self, **cursor):
        return "".join(message["html"] for message in self.look(**cursor)["messages"])
