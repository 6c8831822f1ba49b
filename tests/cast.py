"""An organization in this process, with its admin's key."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection
from django.test import Client

from agents.replies.attempt import attempt_reply
from audit.trail import SYSTEM
from retrieval.tasks import sync_next_copy, work_on_next_revision
from tenants.accounts.onboarding import onboard
from tenants.actions import add_member
from tenants.models import Organization, Role, Site, User
from tenants.scope import tenant
from tests.api import Api


def send(method, url, body, headers):
    data = body if isinstance(body, str | bytes) else "" if body is None else json.dumps(body)
    return Client().generic(method, url, data, "application/json", headers=headers)


def run_background():
    """What the background worker would do."""
    while work_on_next_revision() | sync_next_copy():
        pass


def at_once(*calls):
    """Each on a thread and a database connection of its own."""
    start = Barrier(len(calls))

    def run(call):
        start.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


class Tenant(Api):
    def __init__(self, slug):
        made = onboard(slug)
        super().__init__(send, made.api_key)
        self.organization, self.admin, self.password = made.organization, made.admin, made.password
        with self.scope():  # cheaper than `configure`, which nearly every test would pay for
            Organization.objects.filter(pk=self.organization.pk).update(inbox_debounce_ms=0)

    def scope(self):
        return tenant(self.organization.pk)

    def learn(self, title, text, **fields):
        """Adds a document, and returns its id once it has been processed."""
        document = self.post("documents", title=title, text=text, **fields)
        run_background()
        return document["id"]

    def upload(self, file, **fields):
        headers = {"Authorization": f"Bearer {self.key}"}
        return Client().post("/api/v1/documents", {"file": file, **fields}, headers=headers)

    def run_agent(self, conversation_id):
        """What a reply worker does with one task."""
        with self.scope():
            return attempt_reply(conversation_id)

    def ask(self, text, contact="ana", **fields):
        conversation_id = self.say(text, contact, **fields)
        self.run_agent(conversation_id)
        return conversation_id

    def browser(self, role=None, *, sites=None, classifications=("public",)):
        """A logged-in test client: the first admin's or, given a role, a new member's."""
        user = self.admin
        if role:
            user = User.objects.create_user(f"member{User.objects.count()}@example.com", "x")
            with self.scope():
                ids = sites and [site.pk for site in Site.objects.filter(slug__in=sites)]
                rights = {"role": Role(role), "classifications": classifications, "site_ids": ids}
                add_member(self.organization, user, actor=SYSTEM, **rights)
        client = Client()
        client.force_login(user)
        return client
