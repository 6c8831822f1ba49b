import pytest

from audit.models import Event
from inbox import outbox_tasks
from inbox.models import ChannelAccount
from tests.inbox.outbox.worker import finish_requests, run_outbox
from tests.inbox.whatsapp.number import ANA, Number
from tests.standins.whatsapp import (
    ACCOUNT_ID,
    APP_SECRET,
    VERIFY_TOKEN,
    GraphError,
    WhatsAppStandIn,
    body_of,
)

ADMIN = "/admin/inbox/channelaccount/"


def check_hourly(tenant, id):
    outbox_tasks.tidy_up()
    finish_requests()
    return tenant.get(f"channels/{id}")["status"]


def test_secrets_are_encrypted_and_never_shown_again(acme, number, meta):
    admin, page = acme.browser(), f"{ADMIN}{number.id}/change/"
    with acme.scope():
        stored = [*ChannelAccount.objects.values(), *Event.objects.values()]
    refused = admin.post(page, meta.credentials(site="nonsense")).text
    seen = (
        f"{stored} {acme.get('channels')} {admin.get(page).text} {admin.get(ADMIN).text} {refused}"
    )
    assert number.path in seen
    assert not [secret for secret in (meta.token, APP_SECRET, VERIFY_TOKEN) if secret in seen]


def test_bad_channels_are_refused(acme, number, meta):
    assert acme.request("POST", "channels", meta.credentials()).status_code == 409
    wrong = {"kind": "fax", "phone_number_id": "1/../2", "access_token": "a\nb", "app_secret": ""}
    for field, value in (wrong | {"site": "nowhere"}).items():
        response = acme.request("POST", "channels", meta.credentials(**{field: value}))
        assert response.json()["error"]["field"] == field


def test_others_cannot_reach_a_channel(acme, rival, number):
    acme.post("sites", slug="north")
    outsiders = [rival, acme.with_key("admin", sites=["north"]), acme.with_key("operator")]
    for method in "GET", "PATCH", "DELETE":
        responses = [api.request(method, f"channels/{number.id}", {}) for api in outsiders]
        assert [response.status_code for response in responses] == [404, 404, 403]
    for browser in rival.browser(), acme.browser("admin", sites=["north"]):
        assert number.path not in browser.get(f"{ADMIN}{number.id}/change/", follow=True).text


def test_a_revoked_token_breaks_the_channel_until_it_is_replaced(acme, number, meta):
    id = number.hear(ANA.says("hello"))
    meta.token = "the-new-token"
    acme.run_agent(id)
    run_outbox()
    assert acme.get(f"channels/{number.id}")["status"] == "broken"
    assert number.deliveries(id) == ["failed"] and acme.conversation(id)["owner"] == "human"
    assert "expired or was revoked" in acme.browser().get(ADMIN).text
    assert "+55 88 3000-0000 is broken" in acme.browser("operator").get("/inbox/").text
    assert acme.patch(f"channels/{number.id}", access_token=meta.token)["status"] == "ok"
    number.hear(ANA.says("the other secrets were kept"))
    number.reply(id, "hi")
    assert meta.texts == ["hi"] and "is broken" not in acme.browser().get("/inbox/").text


def test_the_hourly_check_finds_a_revoked_token_first(acme, number, meta):
    number.hear(ANA.says("hello"))
    for token, expected in ("another", "broken"), (meta.key, "ok"):
        meta.token = token
        assert check_hourly(acme, number.id) == expected


def test_a_changed_secret_key_breaks_the_channel_and_loses_no_message(acme, number, meta, settings):
    settings.SECRET_KEY, body = "the key of another machine", body_of(ANA.says("hello"))
    assert number.post(body).status_code == 503
    assert "cannot be read" in acme.browser().get(ADMIN).text
    secrets = {"access_token": meta.token, "app_secret": APP_SECRET}
    refusal = acme.request("PATCH", f"channels/{number.id}", secrets).json()["error"]
    assert refusal["field"] == "verify_token"
    acme.patch(f"channels/{number.id}", verify_token=VERIFY_TOKEN, **secrets)
    assert number.post(body).status_code == 200 and number.texts(number.hear()) == ["hello"]


def test_disconnecting_keeps_what_was_accepted_and_reconnecting_resumes(acme, number, meta):
    number.tell(ANA.says("hello"))
    acme.ok("DELETE", f"channels/{number.id}")
    assert number.post(body_of()).status_code == 404
    run_outbox()
    id = number.conversations()[0]["id"]
    acme.run_agent(id)
    run_outbox()
    assert number.deliveries(id) == ["failed"] and meta.requests == []
    refusal = acme.request("POST", f"conversations/{id}/messages", {"text": "hi"}).json()["error"]
    assert refusal["code"] == "channel_disconnected"
    Number(acme, meta).reply(id, "hi")
    assert meta.texts == ["hi"]


def test_an_admin_connects_repairs_and_disconnects_a_number(acme, meta):
    acme.configure(language="en")
    admin, site = acme.browser(), acme.get("sites")["results"][0]["id"]
    form = meta.credentials(site=site)
    page = admin.post(f"{ADMIN}add/", form, follow=True).text
    (made,) = acme.get("channels")["results"]
    assert made["webhook_url"] in page and "errorlist" in admin.post(f"{ADMIN}add/", form).text
    assert "so that Balcão can subscribe your app" in page and not meta.subscribed
    meta.token = "the-new-token"
    repair = {"site": site, "access_token": meta.token, "parent_id": ACCOUNT_ID}
    assert admin.post(f"{ADMIN}{made['id']}/change/", repair).status_code == 302
    assert meta.subscribed == {ACCOUNT_ID}
    meta.callback_override = made["webhook_url"]
    assert check_hourly(acme, made["id"]) == "ok" and meta.callback_override
    admin.post(f"{ADMIN}{made['id']}/delete/", {"post": "yes"})
    assert acme.get("channels")["results"] == []


@pytest.mark.parametrize("field", ["access_token", "app_secret", "phone_number_id", "parent_id"])
def test_a_wrong_setting_is_refused_by_name(acme, meta, field):
    site = acme.get("sites")["results"][0]["id"]
    response = acme.browser().post(f"{ADMIN}add/", meta.credentials(site=site, **{field: "123"}))
    assert list(response.context["adminform"].form.errors) == [field]
    name = field.replace("parent", "business_account")
    refusal = acme.request("POST", "channels", meta.credentials(**{name: "123"})).json()["error"]
    assert refusal["field"] == name and acme.get("channels")["results"] == []


def test_settings_are_saved_with_a_warning_while_meta_is_down(acme, meta, settings):
    acme.configure(language="en")
    with WhatsAppStandIn() as gone:
        settings.WHATSAPP_API_BASE_URL = gone.url
    form = meta.credentials(site=acme.get("sites")["results"][0]["id"])
    assert "did not confirm" in acme.browser().post(f"{ADMIN}add/", form, follow=True).text
    assert len(acme.get("channels")["results"]) == 1


def test_the_hourly_check_finds_a_reset_app_secret(acme, number, meta):
    meta.app_secret = "reset"
    assert check_hourly(acme, number.id) == "broken"
    assert "no message can come in" in acme.browser().get(ADMIN).text
    assert acme.patch(f"channels/{number.id}", app_secret="reset")["status"] == "ok"


@pytest.mark.parametrize("code", [10, 200, 131005])
def test_a_missing_permission_breaks_the_channel_until_a_reply_goes(acme, number, meta, code):
    id = number.hear(ANA.says("hello"))
    meta.script = [GraphError(code, 403, f"No permission for {meta.token}")]
    number.reply(id, "hi")
    assert check_hourly(acme, number.id) == "broken"
    page = acme.browser().get(f"/inbox/{id}/").text
    assert "No permission for" in page and meta.token not in page
    number.reply(id, "hi")
    assert acme.get(f"channels/{number.id}")["status"] == "ok"


def test_a_number_that_is_within_reach_again_mends_itself(acme, number, meta):
    numbers, meta.numbers = meta.numbers, set()
    assert check_hourly(acme, number.id) != "ok"
    meta.numbers = numbers
    assert check_hourly(acme, number.id) == "ok"
