"""A service that keeps failing is paused, with one alert, and is tried again by itself."""

from datetime import timedelta

import pytest
from django.utils import timezone

from audit.models import Event
from config.ops.doctor import organizations
from inbox.models import Dispatch
from tenants.models import Outage
from tenants.outages import breaker
from tenants.outages.tasks import mail_admins
from tests.inbox.email.mails import mail
from tests.inbox.email.shop import Shop
from tests.inbox.gateway.caller import Caller
from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.stack import free_port
from tests.standins.gateway import GatewayStandIn
from tests.standins.imap import PASSWORD
from tests.standins.receiver import Receiver
from tests.standins.script import HttpError
from tests.standins.shop import QUESTION, ask_patiently
from tests.standins.smtp import SmtpServer
from tests.standins.store import Store

pytest_plugins = ["tests.standins.fixtures"]

LATER = timedelta(minutes=1)


@pytest.fixture(autouse=True)
def quick_to_pause(monkeypatch, settings):
    settings.ALLOW_PRIVATE_URLS = True
    monkeypatch.setattr(breaker, "FAILING_FOR", timedelta())
    monkeypatch.setattr(breaker, "PAUSE", timedelta(minutes=5))


def paused(tenant):
    return [(each["kind"], each["name"]) for each in tenant.get("outages")["results"]]


def alerts(tenant):
    with tenant.scope():
        events = Event.objects.filter(action__startswith="service.").order_by("id")
        return list(events.values_list("action", flat=True))


def end_the_pause(tenant):
    with tenant.scope():
        Outage.objects.update(retry_at=timezone.now())


def fail(desk, model, fault=None):
    model.script = [fault or HttpError(503)] * 6
    return [ask_patiently(desk, contact=f"failed-{number}") for number in range(3)]


def test_a_failing_model_is_not_asked_until_one_try_finds_it_back(stocked, model, rival):
    fail(stocked, model)
    assert len(model.requests) == 5 and paused(stocked) == [("model", model.model)]
    id = stocked.ask(QUESTION, "untried")
    handoff = stocked.conversation(id)["handoff"]
    assert handoff["reason"] == "AI_ERROR" and QUESTION in handoff["summary"]
    assert [each["kind"] for each in stocked.messages(id, "system")] == ["notice", "activity"]
    assert model.model in stocked.browser().get("/admin/").text and paused(rival) == []
    assert [model.model in finding.text for finding in organizations.outages()] == [True]

    end_the_pause(stocked)
    ask_patiently(stocked, contact="probe")
    assert len(model.requests) == 6 and alerts(stocked) == ["service.paused"]

    end_the_pause(stocked)
    assert stocked.messages(stocked.ask(QUESTION, "lucky"), "ai") and paused(stocked) == []
    assert alerts(stocked) == ["service.paused", "service.recovered"]


def test_handing_the_failed_back_ends_the_pause(stocked, model):
    failed = fail(stocked, model)
    model.script = []
    stocked.post("conversations/hand-back-failed")
    for id in failed:
        stocked.run_agent(id)
    assert all(stocked.messages(id, "ai") for id in failed)


def test_what_one_customer_can_cause_pauses_nothing(stocked, model):
    fail(stocked, model, HttpError(400))
    assert len(model.requests) == 6 and paused(stocked) == []


def test_failures_between_answers_pause_nothing(stocked, model):
    model.script = [HttpError(503), None] * 6
    assert all(stocked.messages(ask_patiently(stocked, contact=f"c{n}"), "ai") for n in range(6))


def test_a_moments_failures_pause_nothing(stocked, model, monkeypatch):
    monkeypatch.setattr(breaker, "FAILING_FOR", timedelta(minutes=5))
    fail(stocked, model)
    assert len(model.requests) == 6 and paused(stocked) == []


def test_admins_get_one_mail(desk, model, own_mail, monkeypatch):
    sent = []
    monkeypatch.setattr(breaker, "enqueue", lambda task, *arguments: sent.append(arguments))
    desk.browser("operator")
    fail(desk, model)
    (arguments,) = sent
    for _ in range(2):
        mail_admins(*arguments)
    (letter,) = own_mail.mails
    assert letter["To"] == desk.admin.email and model.model in letter.get_content()


def test_a_dead_tool_is_not_called_until_it_is_back(acme):
    acme.configure(language="en")
    with Store() as store:
        store.add_look_up(acme)
        store.script = [HttpError(502)] * 5
        ids = [acme.ask("where is my order 48213?", f"c{number}") for number in range(6)]
        assert "keeps failing" in acme.conversation(ids[-1])["handoff"]["summary"]
        assert len(store.requests) == 5 and paused(acme) == [("tool", "order_status")]
        assert paused(acme.with_key("admin", sites=["default"])) == []
        end_the_pause(acme)
        assert "48213" in acme.messages(acme.ask("where is my order 48213?"), "ai")[0]["text"]
    assert paused(acme) == []


def test_a_dead_webhooks_events_wait_and_then_all_arrive(acme):
    with Receiver() as receiver:
        receiver.subscribe(acme, events=["message.created"])
        receiver.script = [HttpError(500)] * 6
        for number in range(9):
            acme.say(f"oi {number}", f"c{number}")
            if number < 5:
                with acme.scope():  # no retry comes before the last has been sent once
                    Dispatch.objects.filter(attempts=1).update(due_at=timezone.now() + LATER)
                run_outbox()
        run_outbox()
        assert len(receiver.requests) == 5 and paused(acme) == [("webhook", "127.0.0.1")]
        let_pass(acme, minutes=10)
        assert len(receiver.requests) == 6
        let_pass(acme, minutes=10)
        assert sorted(receiver.texts) == [f"oi {number}" for number in range(9)]
    assert alerts(acme) == ["service.paused", "service.recovered"]


def test_a_reply_that_waits_for_a_dead_mail_server_still_fails_in_time(acme):
    with SmtpServer(PASSWORD) as smtp:
        shop = Shop(acme, smtp)
        conversations = [shop.receive(mail(f"{n}?", sender=f"c{n}@x.example")) for n in range(7)]
    assert {shop.reply(each)["delivery"] for each in conversations} == {"pending"}
    assert [kind for kind, _name in paused(acme)] == ["channel"]
    let_pass(acme, minutes=31)
    assert {shop.last_reply(each)["delivery"] for each in conversations} == {"failed"}


def test_one_event_that_a_webhook_cannot_take_pauses_nothing(acme):
    with Receiver() as receiver:
        receiver.subscribe(acme, events=["message.created"])
        receiver.script = [HttpError(500)] * 7
        acme.say("oi")
        for _ in range(7):
            let_pass(acme, minutes=10)
        assert len(receiver.requests) == 7 and alerts(acme) == []


def test_choosing_another_model_ends_the_pause(desk, model):
    fail(desk, model)
    assert paused(desk)
    desk.configure(agent_model="local")
    assert paused(desk) == []


def test_correcting_a_tool_ends_its_pause(acme):
    acme.configure(language="en")
    with Store() as store:
        tool = store.add_look_up(acme)
        store.script = [HttpError(502)] * 5
        for number in range(5):
            acme.ask("where is my order 48213?", f"c{number}")
        assert paused(acme) == [("tool", "order_status")]
        acme.patch(f"tools/{tool['id']}", description="Finds an order.")
        assert paused(acme) == []
        assert "48213" in acme.messages(acme.ask("where is my order 48213?"), "ai")[0]["text"]


def test_a_dead_gateway_is_paused_and_its_replies_leave_once_its_address_is_corrected(acme):
    gateway = Caller(acme, f"http://127.0.0.1:{free_port()}/")
    chats = [gateway.chat(f"+558898888000{number}") for number in range(7)]
    for chat in chats:
        gateway.reply(chat)
    assert [kind for kind, _name in paused(acme)] == ["channel"]
    with GatewayStandIn() as hook:
        acme.patch(f"channels/{gateway.inbox['id']}", gateway_url=hook.url)
        assert paused(acme) == []
        let_pass(acme, minutes=6)
        assert [gateway.deliveries(chat) for chat in chats] == [["sent"]] * 7
        assert len(hook.sent) == 7
