from dataclasses import replace

import pytest

from inbox import outbox_tasks
from inbox.channels.email.mailbox import PRESETS, Server
from inbox.channels.email.servers import oauth
from tests.inbox.email.mails import SUPPORT, mail, settings_for
from tests.inbox.email.shop import Shop
from tests.inbox.outbox.worker import finish_requests
from tests.stack import free_port
from tests.standins.imap import PASSWORD, ImapServer
from tests.standins.oauth import OAuthStandIn
from tests.standins.smtp import SmtpServer

ADD = "/admin/inbox/channelaccount/add/?kind=email"


def refusal_of(tenant, given, path="channels", method="POST"):
    response = tenant.request(method, path, given)
    assert response.status_code == 400, response.content
    return response.json()["error"]


def test_a_wrong_setting_is_named_at_once_and_nothing_is_saved(acme, smtp, imap):
    acme.configure(language="en")
    for change, field, words in [
        ({"password": "wrong"}, "password", "IMAP server"),
        ({"password": None}, "password", "required"),
        ({"imap_port": free_port()}, "imap_host", "could not be reached"),
        ({"smtp_port": free_port()}, "smtp_host", "SMTP server"),
        ({"imap_security": "tls"}, "imap_security", "encryption"),
        ({"imap_security": "starttls"}, "imap_security", "encryption"),
        ({"smtp_security": "starttls"}, "smtp_security", "encryption"),
        ({"imap_port": smtp.port}, "imap_host", "IMAP server"),
        ({"smtp_port": imap.port}, "smtp_host", "SMTP server"),
        ({"imap_host": "", "password": "wrong"}, "password", "SMTP server"),
        ({"imap_host": "", "password": ""}, "password", "SMTP server"),
        ({"smtp_host": "smtp://mail.example"}, "smtp_host", "only the server’s name"),
        ({"address": "a@b.example\nBcc: c@d.example"}, "address", "valid"),
        ({"username": "a\r\nA1 LOGOUT"}, "username", "one line"),
    ]:
        error = refusal_of(acme, settings_for(smtp, imap, **change))
        assert error["field"] == field and words in error["message"], (change, error)
    assert acme.get("channels")["results"] == []


def test_a_private_address_needs_the_installations_consent(acme, smtp, settings):
    settings.ALLOW_PRIVATE_URLS = False
    assert "BALCAO_ALLOW_PRIVATE_URLS" in refusal_of(acme, settings_for(smtp))["message"]


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_encrypted_servers_work_once_their_certificate_is_trusted(
    acme, smtp, certificate, security
):
    acme.configure(language="en")
    secured = {"security": security, "tls": certificate}
    with ImapServer(**secured) as imap, SmtpServer(PASSWORD, **secured) as sender:
        both = {"imap_security": security, "smtp_security": security}
        for given in settings_for(sender, imap, **both), settings_for(sender, **both):
            assert "certificate" in refusal_of(acme, given)["message"]
        assert not any(b"LOGIN" in line for line in imap.commands)
        certificate.trust()
        shop = Shop(acme, sender, imap, **both)
        assert shop.reply(shop.receive(mail()))["delivery"] == "sent"
        assert shop.account["last_heard_at"]


def test_the_form_connects_a_mailbox_and_never_shows_its_password(acme, admin, smtp, imap):
    site = acme.get("sites")["results"][0]["id"]
    form = settings_for(
        smtp, imap, provider="other", address=SUPPORT.upper(), username="", site=site
    )
    assert "refused the login" in admin.post(ADD, form | {"password": "wrong"}).text
    page = admin.post(ADD, form, follow=True)
    (account,) = acme.get("channels")["results"]
    assert (account["address"], account["imap_port"], account["poll_seconds"]) == (
        SUPPORT,
        imap.port,
        30,
    )
    assert account["webhook_url"] in page.text
    assert PASSWORD not in page.text + str(account) + admin.get("/admin/audit/event/").text
    assert "already connected" in admin.post(ADD, form).text


def test_the_stored_password_is_not_sent_to_another_server(acme, shop):
    error = refusal_of(acme, {"smtp_host": "localhost"}, f"channels/{shop.id}", "PATCH")
    assert error["field"] == "password"


def test_the_hourly_check_finds_a_changed_password_before_a_customer_does(shop, smtp):
    for password, status in ("changed", "broken"), (PASSWORD, "ok"):
        smtp.password = password
        outbox_tasks.tidy_up()
        finish_requests()
        assert shop.account["status"] == status


@pytest.fixture
def provider(monkeypatch, smtp, imap):
    """Microsoft's preset, pointed at loopback."""
    with OAuthStandIn() as stand_in:
        smtp.token = imap.token = stand_in.access_token
        real = PRESETS["microsoft_oauth"]
        preset = replace(
            real,
            imap=Server("127.0.0.1", imap.port, "none"),
            smtp=Server("127.0.0.1", smtp.port, "none"),
            oauth=replace(real.oauth, token_url=f"{stand_in.url}/{{tenant}}/token"),
        )
        monkeypatch.setitem(PRESETS, "microsoft_oauth", preset)
        monkeypatch.setattr(oauth, "_tokens", {})
        stand_in.settings = {
            "provider": "microsoft_oauth",
            "oauth_tenant": "shop",
            "oauth_client_id": stand_in.client_id,
            "oauth_client_secret": stand_in.client_secret,
            "password": "",
        }
        yield stand_in
        finish_requests()


def test_an_admin_signs_in_and_mail_then_comes_and_goes(acme, admin, smtp, imap, provider):
    site = acme.get("sites")["results"][0]["id"]
    page = admin.post(ADD, provider.settings | {"address": SUPPORT, "site": site}, follow=True)
    assert "Sign in with Microsoft" in page.text
    shop = Shop(acme, smtp, connected=acme.get("channels")["results"][0])
    shop.poll()
    assert "must sign in" in shop.account["error"]
    start = f"/inbox/mailboxes/{shop.id}/sign-in/"
    assert acme.browser("operator").post(start).status_code == 404
    forged = provider.consent(admin.post(start).url) + "x"
    assert "out of date" in admin.get(forged, follow=True).text
    imap.deliver(mail("Old"))
    away = admin.post(start).url
    assert away.startswith("https://login.microsoftonline.com/shop/")
    assert "The mailbox works" in admin.get(provider.consent(away), follow=True).text
    imap.deliver(mail("New"))
    shop.poll()
    assert shop.threads == [["New"]] and shop.account["status"] == "ok"
    assert shop.reply(shop.conversations[0])["delivery"] == "sent"


def test_a_renewed_refresh_token_is_kept_and_a_revoked_one_breaks_the_channel(acme, smtp, provider):
    provider.lifetime = 0
    assert (
        refusal_of(acme, settings_for(smtp, **provider.settings))["field"] == "oauth_refresh_token"
    )
    shop = Shop(acme, smtp, **provider.settings, oauth_refresh_token="refresh-0")
    shop.poll()
    newest = provider.refresh_tokens[-1]
    shop.poll()
    assert newest in provider.used
    provider.refresh_tokens = []
    shop.poll()
    assert shop.account["status"] == "broken"
