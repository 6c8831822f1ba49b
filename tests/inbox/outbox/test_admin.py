import re
from datetime import timedelta

from django.db.models import F

from inbox.models import Dispatch
from tests.inbox.outbox.worker import run_outbox
from tests.standins.script import HttpError

WEBHOOKS, DELIVERIES = "/admin/inbox/webhook/", "/admin/inbox/dispatch/"


def secret_on(page):
    return re.search(r"whsec_[\w+/=]+", page.text)[0]


def test_an_admin_adds_changes_and_deletes_a_webhook(acme, other):
    admin, form = acme.browser(), {"url": f"{other.url}/hook", "events": ["message.created"]}
    assert "errorlist" in admin.post(f"{WEBHOOKS}add/", form | {"url": "nonsense"}).text
    first_secret = secret_on(admin.post(f"{WEBHOOKS}add/", form))
    (made,) = acme.get("webhooks")["results"]
    page = f"{WEBHOOKS}{made['id']}/"
    assert first_secret not in admin.get(f"{page}change/").text + admin.get(WEBHOOKS).text
    other.secret = secret_on(admin.post(f"{page}change/", form | {"is_active": 1, "new_secret": 1}))
    acme.say("oi")
    run_outbox()
    assert other.texts == ["oi"] and other.secret != first_secret
    assert admin.post(f"{page}delete/", {"post": "yes"}).status_code == 302
    assert acme.get("webhooks")["results"] == []


def test_an_admin_sees_why_a_delivery_fails_and_resends_it(acme, receiver):
    acme.configure(language="en")
    receiver.script = [HttpError(502, retry_after=600)]
    acme.say("oi")
    run_outbox()
    admin = acme.browser()
    assert "Failing" in admin.get(WEBHOOKS).text
    listing = admin.get(f"{DELIVERIES}?webhook={receiver.id}&status=pending").text
    assert "(Code 502) Next attempt at" in listing
    resend = re.search(r'formaction="(\S+/(\d+)/resend/)"', listing)
    assert admin.get(resend[1]).status_code == 405
    admin.post(resend[1])
    run_outbox()
    admin.post(DELIVERIES, {"action": "resend", "_selected_action": [resend[2]]})
    run_outbox()
    assert receiver.texts == ["oi", "oi"] and len(set(receiver.ids)) == 1
    assert receiver.ids[0] in admin.get(f"{DELIVERIES}{resend[2]}/change/").text


def test_outsiders_see_and_resend_nothing(acme, rival, receiver):
    acme.say("oi")
    run_outbox()
    (delivery,) = acme.get(f"webhooks/{receiver.id}/deliveries")["results"]
    for browser in (
        rival.browser(),
        acme.browser("admin", sites=["default"]),
        acme.browser("operator"),
    ):
        for page in WEBHOOKS, DELIVERIES, f"{WEBHOOKS}{receiver.id}/change/":
            assert receiver.url not in browser.get(page, follow=True).text
        browser.post(f"{DELIVERIES}{delivery['id']}/resend/")
    run_outbox()
    assert len(receiver.requests) == 1


def test_a_webhook_is_not_called_working_while_a_delivery_is_stuck(acme, receiver):
    acme.configure(language="en")
    receiver.script = [HttpError(502, retry_after=600)]
    for contact in ("ana", "bia"):
        acme.say("oi", contact)
        run_outbox()
    page = acme.browser().get(WEBHOOKS).text
    assert receiver.texts == ["oi"]
    assert "Failing" in page and "(Code 502)" in page and "Working" not in page


def test_a_webhook_is_delayed_while_no_worker_sends_its_deliveries(acme, receiver):
    acme.configure(language="en")
    acme.say("oi")
    run_outbox()
    acme.say("tchau")
    assert "Working" in acme.browser().get(WEBHOOKS).text
    with acme.scope():
        Dispatch.objects.update(due_at=F("due_at") - timedelta(minutes=3))
    page = acme.browser().get(WEBHOOKS).text
    assert "Delayed" in page and "outbox worker" in page and "Working" not in page
