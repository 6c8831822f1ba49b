"""Web Push and e-mail, against a push service and a mail server on loopback."""

import re
import threading

import pytest

from inbox.models import PushSubscription
from inbox.notifications import mailing, tasks
from inbox.notifications.push import sending
from tenants.models import Member, User
from tests.api import eventually
from tests.inbox.outbox.worker import finish_requests
from tests.standins.push import PushService
from tests.standins.script import DROP, HttpError

SUBSCRIBE = "/inbox/notifications/subscribe/"
ASSIGNED = "It was assigned to you"


@pytest.fixture
def service(settings):
    settings.ALLOW_PRIVATE_URLS = True
    with PushService() as stand_in:
        yield stand_in


def subscribe(service, browser):
    page = browser.get("/inbox/notifications/choices/").text
    device = service.new_device(re.search(r'data-key="(.*?)"', page)[1])
    assert [browser.post(SUBSCRIBE, device.subscription).status_code for _ in "12"] == [201, 204]
    return device


def test_each_device_gets_one_push_for_what_is_unseen(office, acme, service):
    phone, laptop = subscribe(service, office.at["ana"]), subscribe(service, office.browser("ana"))
    User.objects.filter(name="Ana Souza").update(language="pt-br")
    id = office.assign("ana", {"external_id": "x", "name": "😀" * 200})
    acme.say("My card is 4111", "x")
    office.wait(seconds=4)
    (alert,) = phone.alerts
    assert laptop.alerts == [alert] and "4111" not in str(alert)
    assert alert["title"].startswith("😀") and alert["body"].startswith("O cliente escreveu\n")
    assert alert["url"] == f"/inbox/notifications/of/acme/?conversation={id}"

    acme.say("And more", "x")
    office.look_at("ana", office.assign("ana", "seen in time"))
    office.choose("ana", mentioned=["inbox"])
    office.note(id, "@Ana")
    office.wait(seconds=10)
    assert len(phone.alerts) == 1

    for contact in "abc":
        office.assign("ana", contact)
    office.wait(seconds=10)
    office.age(minutes=31)
    acme.say("Still there?", "x")
    office.wait(seconds=10)
    assert [each["title"] for each in phone.alerts[1:]] == ["3 novas notificações", alert["title"]]


def test_a_push_outlasts_failures_and_a_killed_worker(office, acme, service):
    device = subscribe(service, office.at["ana"])
    device.script = [HttpError(429, retry_after=600), DROP]
    office.assign("ana")
    for minutes, requests in [(1, 1), (5, 1), (6, 2), (1, 3), (60, 3)]:
        office.wait(minutes=minutes)
        assert len(service.requests) == requests
    assert device.bodies == [ASSIGNED]

    office.assign("ana", "second")
    office.age(seconds=4)
    with acme.scope():  # a worker that gets no further
        sending.queue_on_devices()
        assert sending.claim_device(PushSubscription.objects.get().pk)
    for minutes, alerts in [(0, 1), (1, 2), (1, 2)]:
        office.wait(minutes=minutes)
        assert len(device.alerts) == alerts

    device.script = [HttpError(503)] * sending.MOST_ATTEMPTS + [HttpError(410)]
    office.assign("ana", "third")
    for _hour in range(sending.MOST_ATTEMPTS + 2):
        office.wait(hours=1)
    assert (len(device.script), office.count(PushSubscription)) == (1, 1)
    office.assign("ana", "fourth")
    office.wait(minutes=1)
    assert office.count(PushSubscription) == 0


def test_a_stalled_service_holds_up_no_other_device(office, service):
    stalled, other = subscribe(service, office.at["ana"]), subscribe(service, office.at["bia"])
    release = threading.Event()
    stalled.script = [lambda: release.wait() and None]
    office.assign("ana", "first")
    office.assign("bia", "second")
    office.age(seconds=4)
    try:
        tasks.sweep()
        tasks.sweep()
        eventually(lambda: other.alerts)
        assert stalled.alerts == []
    finally:
        release.set()
        finish_requests()
    assert (stalled.bodies, other.bodies) == ([ASSIGNED], [ASSIGNED])


def test_a_device_is_told_only_while_its_login_and_its_rights_last(office, acme, service, settings):
    leaving, bias = office.browser("ana"), subscribe(service, office.at["bia"])
    left, staying = subscribe(service, leaving), subscribe(service, office.at["ana"])
    leaving.post("/logout/")
    assert office.count(PushSubscription) == 2
    id = acme.say("Hello")
    office.note(id, "@Ana @Bia")
    office.change("bia", teams_only=True)
    office.wait(minutes=1)
    assert (left.alerts, len(staying.alerts), bias.alerts) == ([], 1, [])

    office.change("bia", teams_only=False)
    office.note(id, "@Ana @Bia")
    settings.ALLOW_PRIVATE_URLS = False
    office.wait(minutes=1)
    assert len(service.requests) == 1
    for wrong in [
        {},  # plain HTTP
        {"endpoint": "file:///push"},
        {"endpoint": "https://push.invalid/1", "p256dh": "AAAA"},
        {"endpoint": "https://push.invalid/1", "auth": "é"},
    ]:
        assert office.at["ana"].post(SUBSCRIBE, staying.subscription | wrong).status_code == 400

    settings.ALLOW_PRIVATE_URLS = True
    User.objects.filter(name="Ana Souza").update(password="another")
    with acme.scope():
        Member.objects.filter(id=office.ids["bia"]).update(is_active=False)
    office.wait(minutes=1)
    assert (len(service.requests), office.count(PushSubscription)) == (1, 0)


def test_one_mail_lists_what_is_still_unseen(office, acme, own_mail, settings):
    office.choose("ana", assigned=["email"], mentioned=["inbox", "email"])
    User.objects.filter(name="Ana Souza").update(language="pt-br")
    first = office.assign("ana", {"external_id": "x", "name": "Carla"})
    seen = office.assign("ana", "seen")
    office.wait(minutes=1)
    office.note(first, "@Ana @Bia a secret")
    office.look_at("ana", seen)
    office.wait(minutes=3)
    assert own_mail.mails == []
    own_mail.script = ["451 Later"]
    office.wait(minutes=2)
    office.age(minutes=11)
    with acme.scope():
        assert mailing.claim_mail(office.ids["ana"])  # by a worker that is then killed
    for minutes, mails in [(1, 0), (10, 1), (11, 1)]:
        office.wait(minutes=minutes)
        assert len(own_mail.mails) == mails
    (sent,) = own_mail.mails
    assert (sent["To"], sent["Subject"]) == ("ana@example.com", "Balcão: 2 novas notificações")
    text = sent.get_content()
    assert re.findall(r"conversation=(\d+)", text) == [str(first)] * 2
    assert "Carla" not in text and "secret" not in text

    office.note(first, "@Ana")
    office.change("ana", teams_only=True)
    office.wait(minutes=11)
    office.change("ana", teams_only=False)
    host, settings.EMAIL_HOST = settings.EMAIL_HOST, ""
    office.note(first, "@Ana")
    settings.EMAIL_HOST = host
    office.wait(minutes=11)
    assert len(own_mail.mails) == 1
