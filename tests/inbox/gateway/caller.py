"""A gateway's calls, in the order and the encodings that the real ones use."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.inbox.outbox.worker import run_outbox

ANA = "5511988887777"


class Caller:
    def __init__(self, tenant, url, name="Shop", **rights):
        made = tenant.post("keys", name=name, role="gateway", **rights)
        self.tenant, self.key = tenant, made["key"]
        self.base = f"/api/v1/accounts/{made['account_id']}"
        self.client = Client(HTTP_API_ACCESS_TOKEN=self.key)
        self.inbox = self.ok(
            "POST", "inboxes/", name=name, channel={"type": "api", "webhook_url": url}
        )
        self.public = f"/public/api/v1/inboxes/{self.inbox['inbox_identifier']}/contacts"

    def call(self, method, path, **body):
        return self.client.generic(
            method, f"{self.base}/{path}", json.dumps(body), "application/json"
        )

    def ok(self, method, path, **body):
        response = self.call(method, path, **body)
        assert response.status_code == 200, response.content
        return response.json()

    def find(self, *values, key="phone_number"):
        clauses = [
            {
                "attribute_key": key,
                "filter_operator": "equal_to",
                "values": [each],
                "query_operator": "OR",
            }
            for each in values
        ]
        return self.ok("POST", "contacts/filter", payload=clauses)["payload"]

    def contact(self, number=ANA, **fields):
        details = {
            "name": "Ana",
            "phone_number": f"+{number}",
            "identifier": f"{number}@s.whatsapp.net",
        }
        made = self.ok("POST", "contacts", inbox_id=self.inbox["id"], **details | fields)
        return made["payload"]["contact"]["id"]

    def chat(self, number=ANA, **fields):
        """Returns the conversation's id."""
        ids = {"contact_id": str(self.contact(number, **fields)), "inbox_id": str(self.inbox["id"])}
        return self.ok("POST", "conversations", **ids)["id"]

    def post(self, chat, content, kind="incoming", files=(), **fields):
        """As a form, which is how the SDK sends even a text."""
        form = {
            name: each if isinstance(each, str) else json.dumps(each)
            for name, each in fields.items()
        }
        form |= {"content": content, "message_type": kind}
        form["attachments[]"] = [SimpleUploadedFile(*file) for file in files]
        response = self.client.post(f"{self.base}/conversations/{chat}/messages", form)
        assert response.status_code == 200, response.content
        return response.json()

    def ask(self, chat, content, **fields):
        self.tenant.run_agent(self.post(chat, content, **fields)["conversation_id"])
        run_outbox()

    def reply(self, chat, text="We are on it", **fields):
        """As an operator in Balcão. Returns the message's id."""
        id = self.tenant.post(f"conversations/{chat}/messages", text=text, **fields)["id"]
        run_outbox()
        return id

    def texts(self, chat, author):
        return [message["text"] for message in self.tenant.messages(chat, author)]

    def deliveries(self, chat):
        return [
            message["delivery"] for message in self.tenant.messages(chat) if message["delivery"]
        ]
