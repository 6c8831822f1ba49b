import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import transaction
from django.utils import timezone

from audit.trail import SYSTEM
from inbox.models import HandoffReason
from inbox.tasks import keep_time
from tenants.actions import member_changed
from tests.inbox.pages import HTMX, hand_off, label, listed, member_behind, press, set_fields

LONG_AGO = timezone.now() - timedelta(hours=25)


def state(tenant, id, *names):
    conversation = tenant.conversation(id)
    return [conversation[name] for name in names]


def test_assigning_takes_it_from_the_ai(acme, admin):
    colleague = acme.browser("operator")
    id = acme.say("oi")
    press(admin, id, "assign", assignee=member_behind(acme, colleague).pk)
    assert acme.run_agent(id) is None
    assert (listed(colleague, "view=mine"), listed(admin, "view=mine")) == ([id], [])
    assert "Assigned to member" in admin.get(f"/inbox/{id}/").text
    press(admin, id, "assign", assignee=0)
    assert listed(admin, "view=unassigned") == listed(admin, "view=needs-person") == [id]


def test_only_someone_who_can_open_it_is_assigned(acme, rival, admin):
    acme.post("sites", slug="outlet")
    id = acme.say("oi")
    limited = member_behind(acme, acme.browser("operator", sites=["outlet"]))
    for member in (limited, member_behind(rival, rival.browser())):
        assert press(admin, id, "assign", assignee=member.pk).status_code == 400
    assert state(acme, id, "owner", "assignee") == ["ai", None]


@pytest.mark.parametrize("change", [{"is_active": False}, {"site_ids": []}])
def test_what_a_member_can_no_longer_open_returns_to_the_team(acme, admin, change):
    colleague = acme.browser("operator")
    id = acme.say("oi")
    press(colleague, id, "take-over")
    member = member_behind(acme, colleague)
    vars(member).update(change)
    with acme.scope(), transaction.atomic():
        member_changed.send(type(member), member=member, actor=SYSTEM)
    assert listed(admin, "view=unassigned") == [id]


def test_a_snooze_ends_at_its_time_and_calls_the_team(acme, admin):
    id = acme.say("oi")
    press(admin, id, "send", text="Vou verificar.")
    press(admin, id, "snooze", choice="hour")
    keep_time()
    assert listed(admin, "view=snoozed") == [id] and listed(admin, "view=mine") == []
    set_fields(acme, id, snoozed_until=timezone.now())
    keep_time()
    assert listed(admin, "view=needs-person") == listed(admin, "view=mine") == [id]


def test_a_snooze_ends_when_the_customer_writes(acme):
    id = hand_off(acme, "ana")
    acme.patch(f"conversations/{id}", snoozed_until=str(timezone.now() + timedelta(days=3)))
    assert state(acme, id, "status") == ["snoozed"]
    acme.say("e aí?")
    assert state(acme, id, "status", "snoozed_until", "owner") == ["open", None, "human"]


def test_a_snooze_is_in_the_operators_zone_and_in_the_future(acme, admin):
    acme.configure(time_zone="Asia/Tokyo")
    id = acme.say("oi")
    for until in ("", "2020-01-01T09:00", "9999-12-31T23:59", "soon"):
        assert press(admin, id, "snooze", choice="chosen", until=until).status_code == 400
    press(admin, id, "snooze", choice="monday")
    end = datetime.fromisoformat(*state(acme, id, "snoozed_until")).astimezone(
        ZoneInfo("Asia/Tokyo")
    )
    assert (end.weekday(), end.hour) == (0, 9)
    assert re.search("Snoozed until .*09:00", admin.get(f"/inbox/{id}/").text)


def test_only_what_the_ai_has_answered_resolves_after_a_day(acme, rival):
    rival.configure(inbox_auto_resolve_hours=0)
    silent, recent, never = acme.ask("oi", "ana"), acme.ask("oi", "bia"), rival.ask("oi")
    unanswered, handed_off = acme.say("oi", "caio"), hand_off(acme, "dani")
    for tenant, id in [(acme, silent), (acme, unanswered), (acme, handed_off), (rival, never)]:
        set_fields(tenant, id, last_message_at=LONG_AGO, updated_at=LONG_AGO)
    keep_time()
    statuses = [state(acme, id, "status")[0] for id in (silent, recent, unanswered, handed_off)]
    assert statuses == ["resolved", "open", "open", "open"]
    assert state(rival, never, "status") == ["open"]
    acme.post(f"conversations/{silent}/reopen")
    keep_time()
    assert state(acme, silent, "status") == ["open"]


def test_a_question_that_the_operator_has_not_seen_stays_open(acme, admin):
    id = hand_off(acme, "ana")
    seen = acme.messages(id)[-1]["id"]
    acme.say("mais uma coisa")
    assert press(admin, id, "resolve", seen=seen).status_code == 409
    assert press(admin, id, "send", text="Pronto", resolve="true", seen=seen).status_code == 409
    assert press(admin, id, "snooze", choice="reply", seen=seen).status_code == 409
    assert admin.post("/inbox/bulk/resolve/", {"ids": id, f"{id}-seen": seen}).status_code == 400
    assert acme.messages(id, "operator") == []
    press(admin, id, "send", text="Nota", private="true", resolve="true")
    press(admin, id, "send", text="Pronto", seen=seen)
    assert listed(admin, "view=needs-person") == [id]


def test_a_repeated_send_and_resolve_does_not_close_the_next_question(acme, admin):
    id = hand_off(acme, "ana")
    fields = {"text": "Pronto", "resolve": "true", "external_id": "a1"}
    press(admin, id, "send", **fields)
    assert state(acme, id, "status") == ["resolved"]
    acme.say("mais uma coisa")
    assert press(admin, id, "send", **fields).status_code == 204
    assert state(acme, id, "status") == ["open"] and len(acme.messages(id, "operator")) == 1


def test_labels_and_priority_change_together_or_not_at_all(acme, rival, admin):
    id = acme.say("oi")
    vip, _refund, foreign = label(acme, "VIP"), label(acme, "Refund"), label(rival, "Theirs")
    for each in (vip, vip, foreign):
        press(admin, id, "label", add=each)
    press(admin, id, "priority", priority="high")
    refused = acme.request(
        "PATCH", f"conversations/{id}", {"priority": "low", "labels": ["Theirs"]}
    )
    assert refused.json()["error"]["field"] == "labels"
    assert state(acme, id, "labels", "priority") == [["VIP"], "high"]
    assert acme.patch(f"conversations/{id}", add_labels=["refund"])["labels"] == ["Refund", "VIP"]
    assert acme.patch(f"conversations/{id}", labels=["Refund"])["labels"] == ["Refund"]


def test_many_change_at_once_and_a_refusal_stops_no_other(acme, admin):
    acme.post("sites", slug="outlet")
    limited = member_behind(acme, acme.browser("operator", sites=["outlet"]))
    ids = [acme.say("oi", "ana"), acme.say("oi", "bia", site="outlet")]

    def in_bulk(verb, **fields):
        return admin.post(f"/inbox/bulk/{verb}/", {"ids": ids, **fields}, headers=HTMX)

    assert "1 conversation was left as it was" in in_bulk("assign", assignee=limited.pk).text
    in_bulk("label", add=label(acme, "VIP"))
    in_bulk("resolve")
    assert [state(acme, id, "owner", "labels", "status") for id in ids] == [
        ["ai", ["VIP"], "resolved"],
        ["human", ["VIP"], "resolved"],
    ]
    result = acme.post("conversations/bulk", ids=[*ids, 0], status="open")
    assert result["changed"] == ids and result["refused"][0]["code"] == "not_found"
    assert in_bulk("resolve", ids=range(201)).status_code == 400


def test_a_blocked_contact_is_stored_and_reaches_nobody(acme, admin):
    id = acme.say("spam")
    press(admin, id, "block")
    assert acme.ask("more spam") == id
    assert state(acme, id, "status", "is_blocked") == ["resolved", True]
    assert len(acme.messages(id, "customer")) == 2 and listed(admin) == []
    acme.post(f"contacts/{acme.conversation(id)['contact']['id']}/unblock")
    assert listed(admin, "view=needs-person") == [id]


def test_a_limited_operator_blocks_only_on_their_sites(acme, admin):
    acme.post("sites", slug="outlet")
    limited = acme.browser("operator", sites=["outlet"])
    main, outlet = acme.say("oi"), acme.say("oi", site="outlet")
    assert f"/inbox/{main}/" not in limited.get(f"/inbox/{outlet}/").text
    assert f'class="earlier" href="/inbox/{main}/' in admin.get(f"/inbox/{outlet}/").text
    press(limited, outlet, "block")
    assert state(acme, main, "status", "is_blocked") == ["open", False]
    assert state(acme, outlet, "status", "is_blocked") == ["resolved", True]
    press(admin, main, "block")
    assert press(limited, outlet, "unblock").status_code == 403


def test_reopening_undoes_a_resolve_that_left_a_question_unanswered(acme, admin):
    with_team, with_ai, answered = hand_off(acme, "ana"), acme.say("oi", "bia"), acme.ask("oi", "c")
    for id in (with_team, with_ai, answered):
        press(admin, id, "resolve")
        press(admin, id, "reopen")
        acme.run_agent(id)
    assert listed(admin, "view=needs-person") == [with_team]
    assert [len(acme.messages(id, "ai")) for id in (with_ai, answered)] == [1, 1]


def test_a_failure_that_someone_answered_is_not_handed_back_with_the_rest(acme, admin):
    id = hand_off(acme, "ana", HandoffReason.AI_ERROR)
    press(admin, id, "send", text="Olá")
    press(admin, id, "assign", assignee=0)
    assert acme.post("conversations/hand-back-failed") == {"count": 0}
