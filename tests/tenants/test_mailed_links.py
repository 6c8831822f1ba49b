"""Invitations and “forgot my password”, when the installation has a mail server."""

import logging
import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.utils.translation import get_language

from config.ops.public_url import PublicUrl
from tenants.accounts import invitation_mail, recovery, tasks
from tenants.models import Invitation, User
from tests.cast import at_once
from tests.stack import free_port
from tests.standins.smtp import KEEP_AND_HANG_UP
from tests.tenants.people import NEW_PASSWORD, PASSWORD, events, hire, is_in, logged_in, try_login
from tests.tenants.test_links import JOINING, alter, invite, link_in, reset_link
from tests.tenants.test_logins import THEIRS, choosing, join, member_in

HOME = "https://help.shop.example"


@pytest.fixture(autouse=True)
def installation(acme, settings, monkeypatch):
    """In English, at a public address, and with the worker's part done at once."""
    acme.configure(language="en")
    settings.PUBLIC_URL = PublicUrl.parse(HOME)
    monkeypatch.setattr(recovery, "enqueue", lambda name, ids: tasks.mail_reset_links.apply([ids]))


def links_in(mail):
    return re.findall(rf"^{HOME}(/\S+)", mail.get_content(), re.MULTILINE)


def forget(name="bia", address="192.0.2.1", **marks):
    return Client().post("/forgot/", {"email": f"{name}@example.com"}, REMOTE_ADDR=address, **marks)


def mailed_link(server, name="bia"):
    forget(name)
    return links_in(server.mails[-1])[0]


def is_confirmed(name="bia"):
    return User.objects.get(email=f"{name}@example.com").is_confirmed


def test_without_a_server_nothing_is_offered(acme):
    assert "/forgot/" not in Client().get("/login/").text
    assert Client().get("/forgot/").status_code == forget().status_code == 404
    page = invite(acme.browser())
    assert link_in(page) and "e-mail was" not in page.text and "by e-mail" not in page.text


def test_the_mailed_invitation_joins_once_and_confirms_the_address(acme, own_mail):
    page = invite(acme.browser())
    (mail,) = own_mail.mails
    (link,) = links_in(mail)
    assert "The invitation was sent by e-mail." in page.text
    assert (mail["To"], mail["From"]) == ("bia@example.com", "Shop <no-reply@shop.example>")
    assert mail["Auto-Submitted"] == "auto-generated"
    with acme.scope():
        assert link.partition("=")[2] not in page.text + str(list(Invitation.objects.values()))

    assert Client().post(link, JOINING).url == "/inbox/"
    assert is_confirmed() and events(acme, "member.address_confirmed")
    assert "Confirmed address" in acme.browser().get("/admin/tenants/member/").text
    assert [Client().get(each).status_code for each in (link, link_in(page))] == [404, 404]


def test_the_link_that_the_admin_saw_confirms_nothing(acme, own_mail):
    assert Client().post(link_in(invite(acme.browser())), JOINING).url == "/inbox/"
    assert not is_confirmed()
    assert Client().get(links_in(own_mail.mails[0])[0]).status_code == 404


def test_a_mailed_invitation_neither_takes_nor_confirms_another_login(acme, rival, own_mail):
    claimed = join(rival, THEIRS).client
    invite(acme.browser())
    bia = Client().post(links_in(own_mail.mails[-1])[0], JOINING).client
    assert member_in(bia).user.is_confirmed and not member_in(claimed).user.is_confirmed
    assert member_in(claimed).organization == rival.organization


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("451 Later", "is not available"),
        ("550 No", "was refused"),
        (KEEP_AND_HANG_UP, "did not confirm"),
        (None, "is not available"),
    ],
)
def test_a_failing_server_leaves_the_admin_a_working_link(acme, own_mail, settings, step, words):
    own_mail.script = [step]
    if step is None:
        settings.EMAIL_PORT = free_port()
    page = invite(acme.browser())
    assert words in page.text and events(acme, "invitation.mail_failed")
    assert Client().post(link_in(page), JOINING).url == "/inbox/"


def test_inviting_again_ends_the_mailed_link_and_cannot_flood(acme, own_mail):
    pages = [invite(acme.browser()) for _ in range(6)]
    assert len(own_mail.mails) == 5 and "too many invitations" in pages[-1].text
    assert Client().get(links_in(own_mail.mails[-1])[0]).status_code == 404
    assert Client().get(link_in(pages[-1])).status_code == 200


def test_names_stay_out_of_the_headers(acme, own_mail):
    User.objects.update(name="Zoé\r\nBcc: eva@example.com")
    invite(acme.browser())
    (mail,) = own_mail.mails
    assert "Zoé" in mail.get_content() and "Zo" not in mail["Subject"] and not mail["Bcc"]
    assert own_mail.envelopes[0].rcpt_tos == ["bia@example.com"]


def test_a_forgotten_password_is_replaced_once_and_the_address_confirmed(acme, own_mail):
    hire(acme, "bia")
    session = logged_in("bia")
    assert 'href="/forgot/"' in Client().get("/login/").text
    link = mailed_link(own_mail)
    assert Client().get(link).status_code == 200 and is_in(session) and not is_confirmed()

    assert is_in(Client().post(link, NEW_PASSWORD).client)
    assert is_confirmed() and not is_in(session) and try_login("bia").status_code == 200
    assert Client().post(link, choosing("a third good phrase")).status_code == 404
    for action in ("reset_link_mailed", "reset_link_used", "address_confirmed"):
        assert len(events(acme, f"member.{action}")) == 1


def test_two_uses_at_once_change_the_password_once(acme, own_mail):
    hire(acme, "bia")
    link = mailed_link(own_mail)
    uses = [lambda n=n: Client().post(link, choosing(f"good phrase {n}")) for n in "12"]
    assert sorted(each.status_code for each in at_once(*uses)) == [302, 404]


def test_the_answer_is_the_same_for_any_address(acme, own_mail):
    hire(acme, "bia")
    alter(acme, hire(acme, "gone"), is_active=False)
    names = ("BIA", "gone", "nobody")
    answers = [[(each := forget(name)).status_code, each.get("Location")] for name in names]
    assert answers == [[302, "/forgot/?asked=1"]] * 3
    assert [mail["To"] for mail in own_mail.mails] == ["bia@example.com"]


def test_the_link_ignores_the_host_header(acme, own_mail, settings):
    hire(acme, "bia")
    settings.PUBLIC_URL, settings.LOCAL_URL = None, "http://127.0.0.1:8123"
    forget(HTTP_HOST="localhost:666")
    assert "\nhttp://127.0.0.1:8123/recover/?token=" in own_mail.mails[0].get_content()


@pytest.mark.parametrize("name", ["bia", "nobody"])
def test_asking_is_limited_for_an_address(acme, own_mail, name):
    hire(acme, "bia")
    answers = [forget(name, f"192.0.2.{n}") for n in range(4)]
    assert [each.status_code for each in answers] == [302, 302, 302, 429]
    assert int(answers[-1]["Retry-After"]) > 0 and len(own_mail.mails) <= 3


def test_asking_is_limited_for_a_client(own_mail):
    assert [forget(f"person{n}").status_code for n in range(21)][-2:] == [302, 429]


def test_a_strangers_asking_cancels_no_link(acme, own_mail):
    admins = reset_link(acme.browser(), hire(acme, "bia"))
    links = [admins, mailed_link(own_mail), mailed_link(own_mail)]
    assert [Client().get(link).status_code for link in links] == [200] * 3


def test_a_link_ends_after_an_hour_a_login_or_leaving_the_team(acme, own_mail, monkeypatch):
    bia = hire(acme, "bia")
    link = mailed_link(own_mail)
    with monkeypatch.context() as patch:
        patch.setattr(default_token_generator, "_now", lambda: datetime.now() + timedelta(hours=2))
        assert 'href="/forgot/"' in Client().get(link).text
    logged_in("bia")
    assert Client().get(link).status_code == 404
    link = mailed_link(own_mail)
    alter(acme, bia, is_active=False)
    assert Client().post(link, NEW_PASSWORD).status_code == 404


def test_an_altered_link_opens_nothing(acme, rival, own_mail):
    hire(acme, "bia")
    ours, login, signature = mailed_link(own_mail).partition("=")[2].split("-", 2)
    tokens = [
        f"{ours}-{acme.admin.pk}-{signature}",
        f"{rival.organization.pk}-{login}-{signature}",
        *(f"{ours}-{rest}" for rest in ("", login, f"{login}-é-\0", "9" * 30 + "-a-b")),
    ]
    assert {Client().get("/recover/", {"token": each}).status_code for each in tokens} == {404}


def test_each_login_of_an_address_has_its_own_link_in_one_mail(acme, rival, own_mail):
    join(acme, PASSWORD)
    join(rival, THEIRS)
    own_mail.envelopes.clear()
    forget()
    (mail,) = own_mail.mails
    first, second = links_in(mail)
    assert re.findall(r"for (\w+), open", mail.get_content()) == ["acme", "rival"]
    assert Client().post(second, choosing(PASSWORD)).status_code == 200  # the other login's
    assert member_in(Client().post(first, NEW_PASSWORD).client).organization == acme.organization
    assert not member_in(logged_in("bia", THEIRS)).user.is_confirmed


def test_an_admins_reset_link_takes_the_confirmation_away(acme, own_mail):
    bia = hire(acme, "bia")
    Client().post(mailed_link(own_mail), NEW_PASSWORD)
    assert is_confirmed()
    Client().post(reset_link(acme.browser(), bia), choosing(THEIRS))
    assert not is_confirmed() and events(acme, "member.address_unconfirmed")


def test_only_a_reset_mail_that_surely_did_not_leave_is_tried_again(acme, own_mail, caplog):
    caplog.set_level(logging.DEBUG, "tenants")
    hire(acme, "bia")
    own_mail.script = ["451 <bia@example.com> is busy", KEEP_AND_HANG_UP]
    forget()
    assert len(own_mail.mails) == 1
    failures = events(acme, "member.reset_mail_failed")
    assert [event.data["outcome"] for event in failures] == ["not_yet", "unknown"]
    assert "mail_failed" in caplog.text and "bia@" not in caplog.text


def test_mails_are_in_the_recipients_language(acme, own_mail, monkeypatch):
    for module in (recovery, invitation_mail):
        monkeypatch.setattr(module, "_", lambda words: f"{get_language()} {words}")
    hire(acme, "bia")
    User.objects.update(language="pt-br")
    forget(HTTP_ACCEPT_LANGUAGE="en")
    invite(acme.browser(), "eva@example.com")  # by an admin who reads Portuguese
    assert [mail["Subject"].split()[0] for mail in own_mail.mails] == ["pt-br", "en"]
