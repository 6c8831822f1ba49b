"""An organization with a mailbox."""

from django.test import Client
from django.utils import timezone

from inbox.models import ChannelAccount
from tests.inbox.email.mails import settings_for
from tests.inbox.outbox.worker import run_outbox


class Shop:
    def __init__(self, tenant, smtp, imap=None, *, connected=None, **changes):
        self.tenant, self.smtp = tenant, smtp
        made = connected or tenant.post("channels", **settings_for(smtp, imap, **changes))
        self.id, self.url = made["id"], made["webhook_url"]

    @property
    def account(self):
        return self.tenant.get(f"channels/{self.id}")

    @property
    def conversations(self):
        return sorted(self.tenant.get("conversations?limit=200")["results"], key=lambda c: c["id"])

    @property
    def threads(self):
        """What customers wrote, by conversation."""
        return [
            [m["text"] for m in self.tenant.messages(c["id"], "customer")]
            for c in self.conversations
        ]

    def post(self, mail):
        return Client().post(self.url, bytes(mail), "message/rfc822")

    def receive(self, *mails):
        """Returns the conversation that changed last."""
        for mail in mails:
            assert self.post(mail).status_code == 200
            run_outbox()
        return max(self.conversations, key=lambda each: each["updated_at"], default=None)

    def message(self, mail):
        return self.tenant.messages(self.receive(mail)["id"], "customer")[-1]

    def answer(self, mail):
        """The mail comes and the AI has its turn. Returns the mails that then left."""
        before = len(self.smtp.envelopes)
        self.tenant.run_agent(self.receive(mail)["id"])
        run_outbox()
        return self.smtp.mails[before:]

    def reply(self, conversation, text="We are on it", **fields):
        """As an operator. Returns the message as it is after the first attempt."""
        self.tenant.post(f"conversations/{conversation['id']}/messages", text=text, **fields)
        run_outbox()
        return self.last_reply(conversation)

    def last_reply(self, conversation):
        return self.tenant.messages(conversation["id"], "operator")[-1]

    def poll(self):
        with self.tenant.scope():
            ChannelAccount.objects.update(poll_due_at=timezone.now())
        run_outbox()
        run_outbox()  # stores what the first run fetched
