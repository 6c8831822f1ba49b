from urllib.parse import urlsplit

from django.test import Client

from tests.inbox.outbox.worker import run_outbox
from tests.standins.whatsapp import Person, body_of, signed

ANA = Person("558888887777", "BR.1001", "Ana")
DAY = 24 * 3600
PNG = b"\x89PNG\r\n\x1a\n" + b"\0" * 40
PDF = b"%PDF-1.7\n" + b"." * 40
OGG = b"OggS" + b"\0" * 40


class Number:
    """A connected WhatsApp number, as Meta and the team use it."""

    def __init__(self, tenant, meta, **changes):
        made = tenant.post("channels", **meta.credentials(**changes))
        self.tenant, self.id, self.number_id = tenant, made["id"], made["phone_number_id"]
        self.path = urlsplit(made["webhook_url"]).path
        meta.requests.clear()  # those that tried the settings

    def post(self, body, headers=None):
        headers = signed(body) if headers is None else headers
        return Client().post(self.path, body, "application/json", headers=headers)

    def tell(self, *values):
        assert self.post(body_of(*values, number_id=self.number_id)).status_code == 200

    def hear(self, *values):
        """Returns the newest conversation's id, once the worker has stored it all."""
        self.tell(*values)
        run_outbox()
        return next((one["id"] for one in self.conversations()), None)

    def conversations(self):
        return self.tenant.get("conversations?limit=200")["results"]

    def reply(self, conversation_id, text):
        self.tenant.post(f"conversations/{conversation_id}/messages", text=text)
        run_outbox()

    def deliveries(self, conversation_id):
        return [one["delivery"] for one in self.tenant.messages(conversation_id) if one["delivery"]]

    def texts(self, conversation_id, author="customer"):
        return [one["text"] for one in self.tenant.messages(conversation_id, author)]
