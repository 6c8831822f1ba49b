import pytest
from django.db.models import F
from django.test import Client

from tenants.access import member_in_session
from tenants.accounts import throttle
from tenants.models import LoginFailure, User
from tests.cast import at_once
from tests.tenants.people import events, hire, is_in, logged_in, try_login


def fail(times, name="bia", **options):
    return [try_login(name, "wrong", **options).status_code for _ in range(times)]


@pytest.mark.parametrize("name", ["bia", "nobody"])
def test_the_sixth_guess_waits_whether_or_not_the_login_exists(acme, name):
    hire(acme, "bia")
    assert fail(5, name) == [200] * 5
    refused = try_login(name.upper())
    assert refused.status_code == 429
    assert 890 < int(refused["Retry-After"]) <= 900
    assert "Try again in 15 minutes" in refused.text


def test_guesses_sent_together_get_no_more_tries(acme):
    statuses = at_once(*[lambda: fail(1)[0]] * 9)
    assert sorted(statuses) == [200] * 5 + [429] * 4


def test_a_stranger_locks_out_neither_the_owner_nor_their_office(acme):
    hire(acme, "bia"), hire(acme, "caio")
    fail(throttle.PER_ACCOUNT + 1)
    assert try_login("bia", address="192.0.2.2").status_code == 302
    assert try_login("caio").status_code == 302


def test_guesses_from_many_addresses_stop_but_a_known_browser_gets_in(acme):
    hire(acme, "bia")
    known = logged_in("bia")
    known.post("/logout/")
    for number in range(6):
        fail(5, address=f"192.0.2.{number}")
    assert try_login("bia", address="192.0.2.99").status_code == 429
    assert try_login("bia", browser=known).status_code == 302
    User.objects.update(password="changed")
    assert try_login("bia", browser=known).status_code == 429


def test_one_network_cannot_try_every_account(acme, monkeypatch):
    monkeypatch.setattr(throttle, "PER_ADDRESS", 3)
    hire(acme, "bia")
    own_login = logged_in("bia")
    tries = [fail(1, f"n{n}", address=f"2001:db8::{n}", browser=own_login)[0] for n in range(4)]
    assert tries == [200, 200, 200, 429]


def test_failures_name_nobody_and_expire(acme):
    hire(acme, "bia")
    fail(5)
    stored = str(list(LoginFailure.objects.values()))
    assert "bia" not in stored and "192.0" not in stored
    LoginFailure.objects.update(created_at=F("created_at") - throttle.WINDOW)
    assert try_login("bia").status_code == 302
    assert not LoginFailure.objects.exists()


@pytest.mark.parametrize("way_out", ["/logout/", "/admin/logout/"])
def test_logins_failures_and_logouts_are_audited(acme, rechecked, way_out):
    bia = hire(acme, "bia", "admin")
    fail(1), fail(1, "nobody")
    browser = logged_in("bia")
    rechecked.clear()
    assert browser.post(way_out).url == "/login/"
    assert not is_in(browser)
    assert rechecked == [f"user.{bia.user_id}"]
    for action in ("member.login_failed", "member.logged_in", "member.logged_out"):
        assert [event.target_id for event in events(acme, action)] == [bia.pk]


def test_a_socket_holding_an_old_user_learns_of_a_new_password(acme):
    bia = hire(acme, "bia")
    browser = logged_in("bia")
    assert member_in_session(bia.user, browser.session) == bia
    assert member_in_session(bia.user, Client().session) is None
    User.objects.update(password="changed")
    assert member_in_session(bia.user, browser.session) is None


def test_the_first_valid_zone_that_a_browser_gives_is_kept(acme):
    hire(acme, "bia")
    for given, used in [
        ("Mars/Olympus", "America/Sao_Paulo"),
        ("Asia/Tokyo", "Asia/Tokyo"),
        ("Europe/Lisbon", "Asia/Tokyo"),
    ]:
        assert f'value="{used}" selected' in logged_in("bia", time_zone=given).get("/profile/").text
