"""An organization with operators, whose customers ask for a person."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.test import Client

from audit.trail import SYSTEM
from inbox.actions import ai
from inbox.models import Conversation, HandoffReason, Priority
from inbox.models.rules import ResponseTarget
from inbox.routing import tasks
from tenants.actions import add_member
from tenants.models import Member, Site, User

CLOCKS = [
    "needs_person_since",
    "reply_owed_since",
    "person_replied_at",
    "sla_due_at",
    "sla_check_at",
]


class Desk:
    def __init__(self, tenant):
        self.tenant, self.ids = tenant, {}
        tenant.configure(language="en", routing_needs_presence=False)

    def hire(self, name, sites=None, **workload):
        user = User.objects.create_user(f"{name}@example.com", None, name=name)
        with self.tenant.scope():
            ids = sites and [site.pk for site in Site.objects.filter(slug__in=sites)]
            rights = {"role": "operator", "classifications": ["public"], "site_ids": ids}
            self.ids[name] = add_member(self.tenant.organization, user, actor=SYSTEM, **rights).pk
        self.change(name, **workload)

    def change(self, name, **workload):
        return self.tenant.patch(f"members/{self.ids[name]}", **workload)

    def browser(self, name):
        client = Client()
        with self.tenant.scope():
            client.force_login(Member.objects.get(id=self.ids[name]).user)
        return client

    def team(self, name, *members, is_default=False, **fields):
        member_ids = [self.ids[each] for each in members]
        id = self.tenant.post("teams", name=name, member_ids=member_ids, **fields)["id"]
        if is_default:
            self.tenant.configure(default_team_id=id)
        return id

    def rule(self, name, when, conditions, **then):
        return self.tenant.post("rules", name=name, when=when, then=then, **{"if": conditions})[
            "id"
        ]

    def hand_off(self, contact, text="socorro", priority=Priority.NORMAL, **fields):
        return self.call_people(self.tenant.say(text, contact, **fields), priority)

    def call_people(self, id, priority=Priority.NORMAL):
        with self.tenant.scope(), transaction.atomic():
            handoff = ai.Handoff(HandoffReason.NO_ANSWER, "", priority)
            ai.hand_off(Conversation.objects.locked().get(id=id), handoff, run_id=None)
        return id

    def who_has(self, *ids):
        return [(self.tenant.conversation(id)["assignee"] or {}).get("name") for id in ids]

    def team_of(self, id):
        return (self.tenant.conversation(id)["team"] or {}).get("name")

    def lines(self, id):
        return [each["text"] for each in self.tenant.messages(id) if each["kind"] == "activity"]

    def let_pass(self, *, sweep=True, **length):
        """Moves every clock into the past."""
        step = timedelta(**length)
        with self.tenant.scope():
            Conversation.objects.update(**{name: F(name) - step for name in CLOCKS})
            ResponseTarget.objects.update(created_at=F("created_at") - step)
        if sweep:
            tasks.sweep()
