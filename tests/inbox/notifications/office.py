"""Operators at their bells, and the outbox worker's part in telling them."""

import html
import re
from datetime import timedelta

from django.db.models import F

from inbox.models import Notification, NotificationChoices, PushSubscription
from inbox.notifications import tasks
from tenants.models import User
from tests.inbox.outbox.worker import finish_requests
from tests.inbox.pages import press
from tests.inbox.routing.desk import Desk

TIMES = {
    Notification: ["created_at", "push_due_at", "mail_due_at"],
    NotificationChoices: ["next_mail_at"],
    PushSubscription: ["due_at"],
}


class Office(Desk):
    def __init__(self, tenant):
        super().__init__(tenant)
        self.at = {}

    def employ(self, login, name=None, **options):
        self.hire(login, **options)
        User.objects.filter(email=f"{login}@example.com").update(name=name or login.title())
        self.at[login] = self.browser(login)

    def bell(self, login):
        """The sentences of what they have not seen, which the bell must count."""
        page = self.at[login].get("/inbox/notifications/").text
        unseen = re.findall(r'class="is-new".*?<span>(.*?)</span>', page, re.DOTALL)
        update = self.at[login].get("/inbox/updates/").text
        assert int(re.search(r"data-newest=[^>]*>(\d+)", update)[1]) == len(unseen)
        return [html.unescape(each) for each in unseen]

    def assign(self, login, contact="customer", **fields):
        id = self.tenant.say("Hello", contact, **fields)
        self.tenant.patch(f"conversations/{id}", assignee_id=self.ids[login])
        return id

    def note(self, id, text):
        self.tenant.post(f"conversations/{id}/messages", text=text, private=True)

    def look_at(self, login, id):
        assert press(self.at[login], id, "notifications/seen").status_code == 204

    def choose(self, login, **ways):
        return self.tenant.patch(f"members/{self.ids[login]}/notification-choices", **ways)

    def count(self, model):
        with self.tenant.scope():
            return model.objects.count()

    def age(self, **length):
        with self.tenant.scope():
            for model, times in TIMES.items():
                model.objects.update(**{name: F(name) - timedelta(**length) for name in times})

    def wait(self, **length):
        self.age(**length)
        tasks.sweep()
        finish_requests()
