import io
import json
from collections import Counter
from functools import partial
from unittest import mock

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from inbox import signals
from inbox.actions import ai
from inbox.live import open_inboxes
from inbox.models import Conversation, Priority
from inbox.routing import assignment, tasks
from tenants.models import Member
from tests.cast import at_once
from tests.forms import Form
from tests.inbox.pages import listed, press, set_fields
from tests.tenants.people import logged_in


def test_it_goes_to_whoever_has_fewest_and_the_rest_wait_in_order(acme, desk):
    acme.post("sites", slug="north")
    desk.hire("ana", capacity=2)
    desk.hire("bia", capacity=1)
    desk.hire("caio", availability="away")
    desk.hire("duda", sites=["north"])
    desk.hire("outsider")
    first = desk.hand_off("before")
    assert (desk.who_has(first), desk.team_of(first)) == ([None], None)

    desk.team("Support", "ana", "bia", "caio", "duda", is_default=True)
    second, third, older, newer = (desk.hand_off(name) for name in "abcd")
    urgent = desk.hand_off("e", priority=Priority.URGENT)
    assert desk.who_has(first, second, third) == ["ana", "bia", "ana"]
    assert (desk.who_has(older, newer, urgent), desk.team_of(older)) == ([None] * 3, "Support")
    with acme.scope():
        assert not Conversation.objects.exclude(taken_over_at=None).exists()

    acme.post(f"conversations/{second}/resolve")
    assert desk.who_has(older, newer, urgent) == [None, None, "bia"]
    acme.patch(f"conversations/{first}", status="snoozed")
    assert desk.who_has(older, newer) == ["ana", None]
    desk.browser("caio").post("/inbox/availability/", {"availability": "available"})
    assert desk.who_has(newer, desk.hand_off("f", site="north")) == ["caio", "duda"]


def test_racing_handoffs_overfill_nobody(acme, desk):
    desk.hire("ana", capacity=1)
    desk.hire("bia", capacity=2)
    desk.team("Support", "ana", "bia", is_default=True)
    ids = [acme.say("socorro", f"c{number}") for number in range(6)]
    at_once(*(partial(desk.call_people, id) for id in ids))
    tasks.sweep()
    assert Counter(desk.who_has(*ids)) == {"ana": 1, "bia": 2, None: 3}


def test_a_returning_customer_gets_whoever_helped_last_if_free(acme, desk):
    desk.hire("ana", availability="away")
    desk.hire("bia")
    desk.team("Support", "ana", "bia", is_default=True)
    id, _busy = desk.hand_off("back"), desk.hand_off("other")
    desk.change("ana", availability="available")
    acme.post(f"conversations/{id}/resolve")
    assert desk.who_has(desk.hand_off("back")) == ["bia"]

    acme.post(f"conversations/{id}/resolve")
    set_fields(acme, id, resolved_at="2020-01-01T00:00Z")
    later = desk.hand_off("back")
    assert (later != id, desk.who_has(later)) == (True, ["bia"])

    acme.post(f"conversations/{later}/resolve")
    desk.change("bia", capacity=1)
    assert desk.who_has(desk.hand_off("back")) == ["ana"]


def test_someone_with_no_inbox_open_counts_as_away(acme, desk):
    acme.configure(routing_needs_presence=True)
    desk.hire("ana")
    desk.hire("bia")
    desk.team("Support", "ana", "bia", is_default=True)
    with acme.scope():
        ana = Member.objects.get(id=desk.ids["ana"])
    first = desk.hand_off("a")
    assert desk.who_has(first) == [None]
    for tab in ("one", "two"):
        open_inboxes.note_open(ana, tab)
    open_inboxes.note_closed(ana, "one")
    assert desk.who_has(first, desk.hand_off("b")) == ["ana", "ana"]
    open_inboxes.note_closed(ana, "two")
    last = desk.hand_off("c")
    assert desk.who_has(last) == [None]
    desk.browser("bia").get("/inbox/updates/?offline")  # as a page does while Valkey is down
    assert desk.who_has(last) == ["bia"]


def test_every_need_for_a_person_is_routed_even_if_its_run_was_lost(acme, desk):
    desk.hire("ana")
    team = desk.team("Support", "ana", is_default=True, routing="manual")
    manual = desk.hand_off("a")
    assert (desk.who_has(manual), desk.team_of(manual)) == ([None], "Support")
    acme.configure(agent_mode="off")
    with mock.patch.object(assignment, "route"):
        acme.patch(f"teams/{team}", routing="balanced")

    def queries_of_intake(contact):
        with CaptureQueriesContext(connection) as queries:
            id = acme.say("oi", contact)
        # A key's last use is noted once a minute, in whichever request that falls.
        return id, sum('SET "last_used_at"' not in each["sql"] for each in queries)

    off, with_a_team = queries_of_intake("b")
    assert desk.who_has(manual, off) == [None, None]
    tasks.sweep()
    assert desk.who_has(manual, off) == ["ana", "ana"]

    acme.configure(agent_mode="draft")
    drafted = acme.say("oi", "c")
    with acme.scope(), transaction.atomic():
        ai.propose(Conversation.objects.locked().get(id=drafted), "Olá", [], run_id=1)
    assert desk.who_has(drafted) == ["ana"]
    acme.post(
        f"conversations/{drafted}/send-draft", draft_id=acme.conversation(drafted)["draft"]["id"]
    )
    assert (desk.who_has(drafted), acme.conversation(drafted)["owner"]) == ([None], "ai")

    acme.ok("DELETE", f"teams/{team}")
    assert acme.configure(agent_mode="off")["default_team_id"] is None
    assert (desk.who_has(off), desk.team_of(off)) == (["ana"], None)
    assert queries_of_intake("d")[1] == with_a_team


def test_a_transfer_leaves_a_note_and_does_not_come_back(acme, desk):
    for name in ("ana", "bia", "caio"):
        desk.hire(name)
    support = desk.team("Support", "ana", is_default=True)
    billing = desk.team("Billing", "ana", "bia")
    id, ana, told = desk.hand_off("a"), desk.browser("ana"), []

    def listen(member, by, **rest):
        told.append((str(member), by and str(by)))

    signals.conversation_assigned.connect(listen)
    assert press(ana, id, "transfer", to=f"{billing}:", note="Wants an invoice").status_code == 204
    assert (desk.who_has(id), desk.team_of(id)) == (["bia"], "Billing")
    assert "Transferred to Billing" in ana.get(f"/inbox/{id}/").text
    assert [(m["text"], m["private"]) for m in acme.messages(id, "operator")] == [
        ("Wants an invoice", True)
    ]
    press(ana, id, "transfer", to=f":{desk.ids['caio']}")
    signals.conversation_assigned.disconnect(listen)
    assert told == [("bia", None), ("caio", "ana")]

    for to in ("", ":", "x", f"{support + billing}:", f"{support}:999999999"):
        assert press(ana, id, "transfer", to=to, note="Lost?").status_code == 400
    assert (desk.who_has(id), len(acme.messages(id, "operator"))) == (["caio"], 1)
    assert acme.patch(f"conversations/{id}", team_id=support)["assignee"]["name"] == "ana"
    press(ana, id, "assign", assignee=0)
    assert desk.who_has(id) == [None]
    for team in (desk.team("Empty"), support):  # until a colleague sends it to her team
        acme.post(f"conversations/{id}/transfer", team_id=team)
    assert desk.who_has(id) == ["ana"]


def test_a_limited_member_or_key_knows_only_of_their_teams_conversations(acme, desk):
    desk.hire("ana", teams_only=True)
    desk.hire("bia")
    support = desk.team("Support", "ana", "bia", is_default=True)
    billing = desk.team("Billing")
    ours, theirs = desk.hand_off("a", "segredo"), desk.hand_off("b", "segredo", external_id="m")
    with_the_ai = acme.say("segredo", "c")
    ana, key = desk.browser("ana"), acme.with_key("operator", team_ids=[support])
    assert key.post(f"conversations/{theirs}/transfer", team_id=billing)["team"]["id"] == billing

    assert listed(ana) == listed(ana, "q=segredo") == [ours]
    assert [each["id"] for each in key.get("conversations?q=segredo")["results"]] == [ours]
    assert key.get("conversations/counts")["open"] == 1
    for id in (theirs, with_the_ai):
        contact = acme.conversation(id)["contact"]["id"]
        assert ana.get(f"/inbox/{id}/").status_code == 404
        assert press(ana, id, "take-over").status_code == 404
        assert key.request("GET", f"conversations/{id}/messages").status_code == 404
        assert key.request("POST", f"contacts/{contact}/block").status_code == 404
        to_ana = {"assignee_id": desk.ids["ana"]}
        assert acme.request("PATCH", f"conversations/{id}", to_ana).status_code == 400
    repeat = {"contact": {"external_id": "b"}, "text": "?", "external_id": "m"}
    assert key.request("POST", "messages", repeat).status_code == 404
    for role in ("client", "admin"):
        body = {"name": "k", "role": role, "team_ids": [support]}
        assert acme.request("POST", "keys", body).status_code == 400

    assert desk.who_has(ours) == ["ana"]
    acme.patch(f"teams/{support}", member_ids=[desk.ids["bia"]])
    assert (desk.who_has(ours), listed(ana)) == (["bia"], [])
    set_fields(acme, ours, assignee=desk.ids["ana"])  # as an import might
    tasks.check_assignees()
    assert desk.who_has(ours) == ["bia"]


def test_a_limited_key_silences_no_other_team(acme, desk):
    acme.post("sites", slug="north")
    support, billing = desk.team("Support", is_default=True), desk.team("Billing")
    ours, theirs = desk.hand_off("a"), desk.hand_off("a", site="north")
    acme.patch(f"conversations/{theirs}", team_id=billing)
    key = acme.with_key("operator", team_ids=[support])
    contact = f"contacts/{acme.conversation(ours)['contact']['id']}"
    assert key.request("POST", f"{contact}/block").status_code == 403
    acme.post(f"conversations/{theirs}/resolve")
    key.post(f"{contact}/block")
    acme.say("e agora?", "a", site="north")
    key.post(f"{contact}/unblock")
    assert acme.conversation(theirs)["status"] == "open"


def test_the_admin_and_the_command_set_a_team_up(acme, desk, rival):
    output = io.StringIO()
    call_command("create_member", "acme", "Ana@Example.com", "--name=ana", "--json", stdout=output)
    made = json.loads(output.getvalue())
    assert logged_in("ana", made["password"]).get("/inbox/").status_code == 200
    for email in ("ana@example.com", "no address"):
        with pytest.raises(CommandError):
            call_command("create_member", "acme", email)
    desk.hire("bia")
    admin = acme.browser()
    members = [made["id"], desk.ids["bia"]]
    assert Form(admin, "/admin/tenants/team/add/").send(name="Loja", member_ids=members).url
    assert "already a team" in Form(admin, "/admin/tenants/team/add/").send(name="LOJA").text
    id, her_page = desk.hand_off("a"), f"/admin/tenants/member/{made['id']}/change/"
    assert (desk.who_has(id), desk.team_of(id)) == (["ana"], "Loja")

    Form(admin, her_page).send(capacity=3, teams_only="on")
    shown = acme.get(f"members/{made['id']}")
    assert (shown["availability"], shown["capacity"], shown["teams_only"]) == ("available", 3, True)
    Form(admin, her_page).send(is_active=[])
    assert desk.who_has(id) == ["bia"]

    theirs = rival.post("teams", name="Loja")["id"]
    assert acme.request("PATCH", "settings", {"default_team_id": theirs}).status_code == 400
    assert rival.request("PATCH", f"teams/{theirs}", {"member_ids": members}).status_code == 400
    assert (
        acme.with_key("admin", sites=["default"])
        .request("POST", "teams", {"name": "x"})
        .status_code
        == 403
    )
