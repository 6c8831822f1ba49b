import json
import threading
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from audit.models import Event
from audit.trail import SYSTEM
from inbox import outbox_tasks
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.models import Conversation, Dispatch, Webhook
from inbox.outbox import queue
from tenants.models import Classification, Site
from tests.api import RETURNS, eventually
from tests.inbox.outbox.worker import finish_requests, let_pass, run_outbox
from tests.standins.script import DROP, HttpError
from tests.standins.server import Response


def deliveries(acme, receiver):
    return acme.get(f"webhooks/{receiver.id}/deliveries")["results"][::-1]


def test_a_question_and_its_answer_arrive_signed_and_in_order(acme, receiver):
    acme.learn(*RETURNS)
    id = acme.ask("como faço para trocar um produto?")
    run_outbox()
    for event, message in zip(receiver.events, acme.messages(id), strict=True):
        contact = event["data"].pop("contact")
        assert (event["type"], contact["external_id"]) == ("message.created", "ana")
        assert event["data"] == message | {"site": "default", "channel": "api"}
        assert event["timestamp"] >= message["created_at"]
    assert receiver.events[1]["data"]["citations"][0]["title"] == RETURNS[0]


def test_handoffs_and_resolutions_are_told_and_nothing_private_is(acme, receiver):
    id = acme.ask("quero falar com uma pessoa")
    summary = acme.conversation(id)["handoff"]["summary"]
    acme.post(f"conversations/{id}/messages", text="zebra-secreta", private=True)
    acme.post(f"conversations/{id}/resolve")
    run_outbox()
    *messages, handoff, resolution = receiver.events
    assert [event["data"]["author"] for event in messages] == ["customer", "system"]
    assert (handoff["type"], handoff["data"]["status"]) == ("conversation.handed_off", "open")
    assert handoff["data"]["handoff"] == {"reason": "CUSTOMER_REQUEST", "summary": None}
    assert (resolution["type"], resolution["data"]["id"]) == ("conversation.resolved", id)
    sent = json.dumps(receiver.events, ensure_ascii=False)
    assert "zebra" not in sent and summary not in sent


def test_a_webhook_gets_only_its_events_sites_and_organization(acme, rival, other):
    acme.post("sites", slug="north")
    other.subscribe(acme.with_key("admin", sites=["north"]), events=["message.created"])
    acme.say("default"), rival.say("rival")
    acme.post(f"conversations/{acme.say('north', site='north')}/resolve")
    run_outbox()
    assert len(other.events) == 1 and other.texts == ["north"]


def test_citations_stop_at_the_classifications_of_whoever_made_it(acme, other):
    acme.configure(agent_classifications=["public", "internal"])
    acme.learn(*RETURNS, classification="internal")
    other.subscribe(acme.with_key("admin"))
    id = acme.ask("como faço para trocar um produto?")
    run_outbox()
    assert acme.messages(id, "ai")[0]["citations"]
    assert other.events[1]["data"]["citations"] == []


def test_a_message_that_rolls_back_is_never_sent(acme, receiver):
    with acme.scope(), transaction.atomic():
        incoming = Incoming(Sender("api", "ana"), "oi")
        receive_message(acme.organization, Site.objects.get(), incoming, actor=SYSTEM)
        assert Dispatch.objects.count() == 1
        transaction.set_rollback(True)
    run_outbox()
    assert receiver.requests == []


def test_a_retry_keeps_its_id_and_its_place_and_holds_up_no_other_conversation(acme, receiver):
    receiver.script = [HttpError(500, retry_after=30)]
    acme.say("first"), acme.say("second")
    run_outbox()
    acme.say("someone else", "bia")
    run_outbox()
    assert receiver.texts == ["someone else"]
    receiver.script = [DROP]
    let_pass(acme, seconds=31)
    let_pass(acme, seconds=5)
    assert receiver.texts == ["someone else", "first", "second"]
    assert receiver.ids.count(receiver.ids[0]) == 3 and len(set(receiver.ids)) == 3


def test_retries_back_off_for_a_day_and_then_release_the_line(acme, receiver):
    receiver.script = [HttpError(503)] * 100
    acme.say("lost"), acme.say("next")
    with acme.scope():
        first, waits = Dispatch.objects.order_by("id").first(), []
        while first.status == "pending":
            if first.due_at:
                waits.append(max((first.due_at - timezone.now()).total_seconds(), 0))
            if first.queued_at + timedelta(days=1) <= first.due_at + timedelta(seconds=1):
                receiver.script = [HttpError(503)]
            let_pass(acme, seconds=waits[-1] + 1)
            first.refresh_from_db()
    assert waits[1] <= 2 and 1800 < max(waits) <= 3600
    assert timezone.now() - first.queued_at > timedelta(days=1)
    assert [one["status"] for one in deliveries(acme, receiver)] == ["failed", "delivered"]
    assert receiver.texts == ["next"]


def test_a_stalled_endpoint_takes_only_its_own_share(acme, receiver, other, monkeypatch):
    monkeypatch.setattr(queue, "PER_WEBHOOK", 2)
    other.subscribe(acme)
    released = threading.Event()
    receiver.script = [lambda: released.wait() and None] * 5
    for number in range(5):
        acme.say("oi", f"customer {number}")
    try:
        outbox_tasks.sweep()
        eventually(lambda: len(other.events) == 5 and len(receiver.requests) >= 2)
        outbox_tasks.sweep()
        assert len(receiver.requests) == 2
    finally:
        released.set()
        finish_requests()
    assert len(receiver.events) == 5


def test_what_a_dead_worker_held_is_sent_when_its_lease_lapses(acme, receiver):
    acme.say("oi")
    with acme.scope():
        assert queue.claim(receiver.id, None)
    run_outbox()
    assert receiver.events == []
    let_pass(acme, seconds=30)
    let_pass(acme, seconds=3)
    assert receiver.texts == ["oi"]


def test_a_redirect_is_not_followed(acme, receiver, other):
    receiver.script = [Response({}, 307, {"Location": f"{other.url}/hook"})]
    acme.say("oi")
    run_outbox()
    assert other.requests == [] and "redirect" in deliveries(acme, receiver)[0]["error"]


def test_gone_turns_it_off_and_a_resend_keeps_the_id(acme, receiver):
    receiver.script = [HttpError(410)]
    acme.say("first"), acme.say("second")
    run_outbox()
    acme.say("while it is off")
    first, second = deliveries(acme, receiver)
    assert first["status"] == second["status"] == "failed" and len(receiver.requests) == 1
    resend = f"webhooks/{receiver.id}/deliveries/{first['id']}/resend"
    assert acme.request("POST", resend).status_code == 409
    acme.patch(f"webhooks/{receiver.id}", is_active=True)
    acme.post(resend)
    run_outbox()
    assert receiver.texts == ["first"] and receiver.ids == [first["webhook_message_id"]] * 2


def test_an_archived_conversation_sends_nothing(acme, receiver):
    acme.say("oi")
    with acme.scope():
        Conversation.objects.update(archived_at=timezone.now())
    run_outbox()
    assert receiver.requests == [] and deliveries(acme, receiver)[0]["status"] == "failed"


def test_the_secret_is_encrypted_shown_once_and_replaceable(acme, receiver, settings):
    with acme.scope():
        stored = str([*Webhook.objects.values(), *Event.objects.values()])
    shown = str([acme.get("webhooks"), acme.get(f"webhooks/{receiver.id}")])
    assert receiver.secret.removeprefix("whsec_") not in stored + shown
    settings.SECRET_KEY = "the key of another machine"
    acme.say("oi")
    run_outbox()
    assert receiver.requests == [] and deliveries(acme, receiver)[0]["status"] == "pending"
    receiver.secret = acme.post(f"webhooks/{receiver.id}/replace-secret")["secret"]
    let_pass(acme, seconds=5)
    assert receiver.texts == ["oi"]


def test_a_deleted_webhook_gets_nothing_more_and_old_deliveries_go(acme, receiver, other):
    other.subscribe(acme)
    acme.say("queued before")
    acme.ok("DELETE", f"webhooks/{receiver.id}")
    run_outbox()
    assert receiver.requests == [] and len(acme.get("webhooks")["results"]) == 1
    let_pass(acme, days=31)
    acme.say("recent")
    with acme.scope():
        Webhook.objects.filter(id=receiver.id).update(removed_at=timezone.now() - timedelta(days=1))
        outbox_tasks.tidy_up()
        assert Webhook.objects.get().pk == other.id
        assert Dispatch.objects.get().message.text == "recent"


def test_bad_webhooks_are_refused(acme, monkeypatch):
    urls = ["", "example.com", "ftp://example.com", "https://", "https://a:b@example.com/"]
    urls += ["https://example.com:99999", "https://a..b/", "http://[::1", "https://a.example/\r\nb"]
    bodies = [{"url": url} for url in urls]
    bodies += [{"url": "https://example.com", "events": events} for events in ([], ["typo"])]
    for body in bodies:
        response = acme.request("POST", "webhooks", body)
        assert (response.status_code, response.json()["error"]["field"]) == (400, [*body][-1]), body
    monkeypatch.setattr("inbox.webhooks.actions.MAX_WEBHOOKS", 0)
    assert acme.request("POST", "webhooks", {"url": "https://example.com"}).status_code == 409


@pytest.mark.parametrize("outsider", ["rival", "operator", "one site", "public only"])
def test_others_cannot_reach_a_webhook(acme, rival, receiver, outsider):
    acme.say("oi")
    resend = f"/deliveries/{deliveries(acme, receiver)[0]['id']}/resend"
    every = ["public", "internal", "confidential", "restricted"]
    api, status = {
        "rival": lambda: (rival, 404),
        "operator": lambda: (acme.with_key("operator"), 403),
        "one site": lambda: (acme.with_key("admin", sites=["default"], classifications=every), 404),
        "public only": lambda: (acme.with_key("admin"), 404),
    }[outsider]()
    calls = [("GET", ""), ("PATCH", ""), ("DELETE", ""), ("GET", "/deliveries")]
    for method, path in [*calls, ("POST", "/replace-secret"), ("POST", resend)]:
        assert api.request(method, f"webhooks/{receiver.id}{path}", {}).status_code == status


def test_narrowing_a_webhook_holds_for_what_is_already_queued(acme, receiver):
    acme.post("sites", slug="outlet")
    acme.say("of the default site")
    acme.patch(f"webhooks/{receiver.id}", sites=["outlet"])
    run_outbox()
    limited = acme.with_key("admin", sites=["outlet"], classifications=Classification.values)
    assert receiver.events == limited.get(f"webhooks/{receiver.id}/deliveries")["results"] == []
    assert acme.get(f"webhooks/{receiver.id}/deliveries")["results"][0]["status"] == "failed"


def test_the_former_secret_signs_for_one_more_day(acme, receiver):
    former = receiver.secret
    present = acme.post(f"webhooks/{receiver.id}/replace-secret")["secret"]
    for receiver.secret in former, present:
        acme.say("oi")
        run_outbox()
    with acme.scope():
        Webhook.objects.update(former_secret_until=timezone.now())
    acme.say("oi")
    run_outbox()
    assert receiver.texts == ["oi"] * 3
    assert len(receiver.requests[-1].headers["webhook-signature"].split()) == 1
