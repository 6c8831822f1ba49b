"""One address, invited by organizations that know nothing of each other."""

import io

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from tenants.accounts import throttle
from tenants.accounts.onboarding import onboard
from tests.forms import Form
from tests.tenants.people import PASSWORD, events, hire, is_in, logged_in, try_login
from tests.tenants.test_links import invite, link_in, reset_link

THEIRS = "the other admin's choice"


def choosing(password):
    return {"new_password": password, "repeated_password": password}


def join(tenant, password, name="bia"):
    link = link_in(invite(tenant.browser(), f"{name}@example.com"))
    return Client().post(link, {"name": name, **choosing(password)})


def member_in(browser):
    return browser.get("/profile/").wsgi_request.member


@pytest.fixture
def claimed(rival):
    """A browser of the admin who invited Bia's address and opened the link themself."""
    return join(rival, THEIRS).client


def test_a_claimed_address_neither_blocks_nor_reaches_its_owner(acme, rival, claimed):
    assert join(acme, PASSWORD).url == "/inbox/"
    assert member_in(logged_in("bia")).organization == acme.organization
    assert member_in(logged_in("bia", THEIRS)).organization == rival.organization
    assert claimed.post("/profile/organization/", {"organization": "acme"}).status_code == 404
    Client().post(reset_link(rival.browser(), member_in(claimed)), choosing("yet another phrase"))
    assert reset_link(acme.browser(), member_in(logged_in("bia")))


def test_joining_with_an_address_in_use_tells_nothing_and_leaves_its_login_alone(acme, rival):
    hire(acme, "bia")
    session = logged_in("bia")
    assert [join(rival, THEIRS, name).url for name in ("bia", "eva")] == ["/inbox/"] * 2
    assert is_in(session) and member_in(logged_in("bia")).organization == acme.organization
    assert not events(acme, "member.login_failed")


def test_a_claimed_address_can_still_start_an_organization(claimed):
    made = onboard("nova", email="bia@example.com")
    assert member_in(logged_in("bia", made.password)).organization == made.organization


def test_two_logins_of_an_address_never_share_a_password(acme, claimed):
    assert join(acme, THEIRS).status_code == 200
    bia = join(acme, PASSWORD).client
    change = {"current_password": PASSWORD, **choosing(THEIRS)}
    assert bia.post("/profile/password/", change).status_code == 200
    link = reset_link(acme.browser(), member_in(bia))
    assert Client().post(link, choosing(THEIRS)).status_code == 200


def test_a_login_of_ones_own_buys_no_guesses_at_the_other(acme, claimed):
    join(acme, PASSWORD)
    for _ in range(throttle.PER_ACCOUNT_AT_ADDRESS):
        try_login("bia", "wrong", browser=claimed)
        assert try_login("bia", THEIRS, browser=claimed).status_code == 302
    assert try_login("bia", PASSWORD, browser=claimed).status_code == 200
    assert try_login("bia", PASSWORD, address="192.0.2.2").status_code == 302


def test_choosing_passwords_is_no_way_to_guess(acme, claimed, monkeypatch):
    monkeypatch.setattr(throttle, "NEW_PASSWORDS", 2)
    change = {"current_password": THEIRS, **choosing(THEIRS)}
    assert [claimed.post("/profile/password/", change).status_code for _ in "12"] == [302, 429]
    assert join(acme, PASSWORD).status_code == 302


def test_the_owners_typo_is_not_reported_to_the_other_organization(acme, rival, claimed):
    try_login("bia", "wrong", browser=join(acme, PASSWORD).client)
    assert [len(events(each, "member.login_failed")) for each in (acme, rival)] == [1, 0]


def test_changepassword_asks_which_login(acme, claimed, monkeypatch):
    join(acme, PASSWORD)
    monkeypatch.setattr("getpass.getpass", lambda prompt: "typed at the console")
    with pytest.raises(CommandError, match="--organization"):
        call_command("changepassword", "bia@example.com")
    call_command("changepassword", "bia@example.com", organization="acme", stdout=io.StringIO())
    assert member_in(logged_in("bia", "typed at the console")).organization == acme.organization
    assert is_in(claimed)


def test_a_second_login_page_is_not_taken_for_a_repeat_if_it_means_the_other_login(acme, rival):
    join(rival, THEIRS)
    join(acme, PASSWORD)
    browser = Client(enforce_csrf_checks=True)
    first, second = (Form(browser, "/login/", "form[method=post]") for _tab in range(2))
    first.send(username="bia@example.com", password=THEIRS)
    assert second.send(username="bia@example.com", password=PASSWORD).status_code == 403


def test_a_superuser_cannot_hide_behind_a_login_with_the_same_password(acme, monkeypatch):
    hire(acme, "bia")
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    with pytest.raises(CommandError, match="Another login"):
        call_command("createsuperuser", interactive=False, email="bia@example.com")


def test_the_right_password_forgives_the_typos_before_it(acme):
    hire(acme, "bia")
    tries = ["x", "x", "x", "x", PASSWORD, "x", PASSWORD]
    assert [try_login("bia", each).status_code for each in tries][-1] == 302
