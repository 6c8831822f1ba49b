"""Reading the inbox's pages, and setting conversations up for them."""

import re

from inbox.actions import ai
from inbox.models import Conversation, HandoffReason, Label, Priority
from tenants.models import Member

HTMX = {"HX-Request": "true"}
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c63606060f80f00010401005fe5c34b0000000049454e44ae426082"
)


def ids(prefix, response):
    return [int(id) for id in re.findall(rf'id="{prefix}-(\d+)"', response.text)]


def listed(client, query=""):
    return ids("row", client.get(f"/inbox/updates/?{query}"))


def counts(response):
    found = re.findall(r'id="queue-([\w-]+)".*?data-count="(\d+)"', response.text, re.DOTALL)
    return {slug: int(count) for slug, count in found if count != "0"}


def press(client, id, button, **fields):
    return client.post(f"/inbox/{id}/{button}/", fields, headers=HTMX)


def hand_off(tenant, contact, reason=HandoffReason.NO_ANSWER, priority=Priority.NORMAL):
    id = tenant.say("socorro", contact)
    with tenant.scope():
        handoff = ai.Handoff(reason, f"About {contact}", priority)
        ai.hand_off(Conversation.objects.get(id=id), handoff, run_id=None)
    return id


def set_fields(tenant, id, **fields):
    with tenant.scope():
        Conversation.objects.filter(id=id).update(**fields)


def label(tenant, name):
    with tenant.scope():
        return Label.objects.create(organization=tenant.organization, name=name).pk


def member_behind(tenant, client):
    with tenant.scope():
        return Member.objects.get(user_id=client.session["_auth_user_id"])
