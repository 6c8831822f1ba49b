"""A second factor: setting it up, every way of logging in, requiring it, and losing it."""

import base64
import hmac
import io
import re
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client

from config.ops.doctor.organizations import second_factors
from tenants.access import member_in_session
from tenants.accounts import factor_codes, factors, recovery, throttle
from tenants.models import LoginFailure, User
from tests.cast import at_once
from tests.tenants.people import (
    NEW_PASSWORD,
    PASSWORD,
    events,
    hire,
    is_in,
    logged_in,
    make_superuser,
)
from tests.tenants.test_links import JOINING, invite, link_in, reset_link

SETUP, CODE, OFF = "/profile/second-factor/", "/login/code/", "/profile/second-factor/off/"
NEW_CODES = "/profile/recovery-codes/"
CONFIRMING = {"current_password": PASSWORD}
NOW = 1_800_000_015


def app_code(secret, seconds):
    """RFC 6238, worked out apart from the product's library."""
    digest = hmac.digest(base64.b32decode(secret), int(seconds // 30).to_bytes(8), "sha1")
    number = int.from_bytes(digest[digest[-1] % 16 :][:4]) % 2**31
    return f"{number % 10**6:06d}"


@pytest.fixture(autouse=True)
def still_clock(acme, monkeypatch):
    acme.configure(language="en")
    clock = SimpleNamespace(now=lambda: datetime.fromtimestamp(NOW, UTC))
    monkeypatch.setattr(factor_codes, "timezone", clock)


def secret_in(page):
    return re.search(r'id="secret">([^<]+)', page.text)[1].replace(" ", "")


def codes_in(page):
    return re.search(r'id="recovery-codes">([^<]+)', page.text)[1].split()


def set_up(browser):
    """With the code of half a minute ago, which leaves two that are good."""
    secret = secret_in(browser.get(SETUP))
    page = browser.post(SETUP, {"code": app_code(secret, NOW - 30), **CONFIRMING})
    return SimpleNamespace(secret=secret, code=app_code(secret, NOW), recovery=codes_in(page))


def enter(code, browser=None):
    return (browser or logged_in("bia")).post(CODE, {"code": code})


def assert_held(browser, page):
    """No page opens, and neither would a socket, which asks `member_in_session`."""
    for path in ("/inbox/", "/profile/", "/admin/", "/admin/login/", "/admin/tenants/member/", OFF):
        assert browser.get(path, follow=True).request["PATH_INFO"] == page, path
    assert browser.get("/inbox/", headers={"HX-Request": "true"})["HX-Redirect"] == page
    user = User.objects.get(id=browser.session["_auth_user_id"])
    assert member_in_session(user, browser.session) is None


def test_setting_up_takes_the_password_and_a_code_and_stores_no_secret(acme, rival, rechecked):
    bia = hire(acme, "bia", "admin")
    hire(rival, "bia")
    here, there = logged_in("bia"), logged_in("bia")
    secret = secret_in(here.get(SETUP))
    code = app_code(secret, NOW)
    for form in ({"code": code, "current_password": "wrong"}, {"code": "12", **CONFIRMING}):
        page = here.post(SETUP, form)
        assert 'role="alert"' in page.text and secret_in(page) == secret
    assert is_in(logged_in("bia"))

    rechecked.clear()
    form = {"code": f" {code[:3]} {code[3:]}", "csrfmiddlewaretoken": "same", **CONFIRMING}
    codes, repeated = (codes_in(here.post(SETUP, form)) for _click in range(2))
    assert codes == repeated and len(set(codes)) == 10
    assert is_in(here) and rechecked == [f"user.{bia.user_id}"]
    assert_held(there, CODE)
    assert there.get(SETUP).url.startswith(CODE)
    assert "already used" in enter(code, there).text
    stored = str([*User.objects.values(), dict(here.session)])
    assert not any(each in stored for each in (secret, codes[0], codes[0].replace("-", "")))
    assert [len(events(each, "member.second_factor_set_up")) for each in (acme, rival)] == [1, 1]


def test_every_way_of_logging_in_stops_at_the_code(acme, rival, own_mail):
    bia = hire(acme, "bia", "admin")
    phone = set_up(inside := logged_in("bia"))

    def by_link(link, password):
        form = dict.fromkeys(NEW_PASSWORD, password)
        return Client().post(link, form).client

    def by_any_other_code():
        browser = Client()
        browser.force_login(User.objects.get(id=bia.user_id))
        return browser

    def by_mail():
        recovery.mail_links([bia.user_id])
        link = re.search(r"/recover/\S+", own_mail.mails[-1].get_content())[0]
        return by_link(link, PASSWORD)

    ways = [
        lambda: logged_in("bia", browser=inside),
        by_any_other_code,
        lambda: by_link(reset_link(acme.browser(), bia), "chosen by a link"),
        by_mail,
    ]
    for way, code in zip(ways, phone.recovery, strict=False):
        browser = way()
        assert_held(browser, CODE)
        assert browser.post("/profile/organization/", {"organization": "acme"}).url.startswith(CODE)
        old_key = browser.session.session_key
        enter(code, browser)
        assert is_in(browser) and browser.session.session_key != old_key
    logins = [event.data for event in events(acme, "member.logged_in")]
    assert logins == [{}, *[{"second_factor": True}] * 4]

    link, joining = link_in(invite(rival.browser())), {**JOINING, **CONFIRMING}
    for code in ("", "12"):
        assert Client().post(link, {**joining, "code": code}).status_code == 200
    assert User.objects.get(id=bia.user_id).check_password(PASSWORD)
    assert is_in(Client().post(link, {**joining, "code": phone.code}).client)


def test_a_code_works_once_and_leads_only_to_our_own_pages(acme):
    hire(acme, "bia")
    phone = set_up(logged_in("bia"))
    for code in (phone.code, phone.recovery[0].upper().replace("-", " ")):
        browsers = [logged_in("bia") for _each in range(3)]
        at_once(*(lambda each=each, code=code: enter(code, each) for each in browsers))
        assert sorted(map(is_in, browsers)) == [False, False, True]
    assert [event.data for event in events(acme, "member.recovery_code_used")] == [{"left": 9}]

    browser = logged_in("bia")
    assert "not right" in enter(app_code(phone.secret, NOW + 60), browser).text
    form = {"code": app_code(phone.secret, NOW + 30)}
    assert browser.post(browser.get("/profile/?a=1&b=2").url, form).url == "/profile/?a=1&b=2"
    for elsewhere in ("//other.example/", "https://other.example/", "logout"):
        assert browser.get(CODE, {"next": elsewhere}).url == "/inbox/"


def test_wrong_codes_are_limited_for_the_login_whatever_the_browser(acme):
    hire(acme, "bia")
    phone = set_up(logged_in("bia"))
    wrong = ["12", "ação ١٢٣", "-", "a" * 16, "1" * 100]
    assert [enter(code).status_code for code in wrong] == [200] * 5
    refused = enter(phone.code)
    assert refused.status_code == 429 and int(refused["Retry-After"]) <= 900
    assert "Too many wrong codes" in refused.text and not is_in(refused.client)
    assert len(events(acme, "member.second_factor_failed")) == 5

    LoginFailure.objects.update(created_at=F("created_at") - throttle.WINDOW)
    User.objects.update(wrong_codes=F("wrong_codes") + factors.MOST_WRONG_IN_A_ROW - 5)
    assert "only a recovery code" in enter(phone.code).text
    assert is_in(enter(phone.recovery[0]).client) and is_in(enter(phone.code).client)


def test_recovery_codes_outlive_the_secret_key(acme, settings):
    hire(acme, "bia")
    phone = set_up(logged_in("bia"))
    assert not list(second_factors())
    settings.SECRET_KEY = "another key"
    assert "bia@example.com" in str(list(second_factors()))
    assert "Use a recovery code." in enter(phone.code).text
    assert is_in(enter(phone.recovery[0]).client)


def test_new_codes_another_phone_and_turning_off_each_take_the_password(acme):
    hire(acme, "bia")
    old = set_up(here := logged_in("bia"))
    for page in (NEW_CODES, OFF):
        assert "not your current" in here.post(page, {"current_password": "wrong"}).text
    there = enter(old.recovery[0]).client
    fresh = codes_in(here.post(NEW_CODES, CONFIRMING))
    assert [is_in(enter(code).client) for code in (old.recovery[1], fresh[0])] == [False, True]

    assert is_in(there)
    new = set_up(here)
    assert is_in(here) and there.get("/inbox/").url.startswith("/login/?")
    assert [is_in(enter(code).client) for code in (fresh[1], new.code)] == [False, True]

    here.post(OFF, CONFIRMING)
    assert is_in(here) and is_in(logged_in("bia"))
    for action in ("recovery_codes_replaced", "second_factor_replaced", "second_factor_turned_off"):
        assert len(events(acme, f"member.{action}")) == 1


def test_an_organization_that_requires_it_shows_nothing_until_it_is_set_up(acme, rival, rechecked):
    hire(rival, "bia")
    hire(acme, "bia", "admin")
    caio = hire(acme, "caio", "admin")
    already_in, link = logged_in("caio"), link_in(invite(acme.browser(), "dora@example.com"))
    rechecked.clear()
    acme.configure(require_second_factor=True)
    assert f"user.{caio.user_id}" in rechecked
    assert_held(already_in, SETUP)
    assert_held(Client().post(link, JOINING).client, SETUP)

    browser = logged_in("bia")
    for slug in ("acme", "rival", "acme"):
        browser.post("/profile/organization/", {"organization": slug})
        assert is_in(browser) == (slug == "rival")
    assert_held(browser, SETUP)
    set_up(browser)
    assert browser.get("/admin/").status_code == 200
    browser.post("/profile/organization/", {"organization": "rival"})
    browser.post(OFF, CONFIRMING)
    assert User.objects.get(email="bia@example.com").has_second_factor

    acme.configure(require_second_factor=False)
    assert is_in(already_in)


def test_an_admin_resets_only_a_login_that_is_theirs_alone(acme, rival):
    def resets(browser, member):
        browser.post(f"/admin/tenants/member/{member.pk}/reset-second-factor/")
        return not User.objects.get(id=member.user_id).has_second_factor

    bia, caio = hire(acme, "bia", "admin"), hire(acme, "caio")
    hire(rival, "caio")
    set_up(lost_phone := logged_in("bia"))
    set_up(logged_in("caio"))
    assert not resets(lost_phone, bia)
    assert not resets(acme.browser("admin", sites=["default"]), bia)
    assert not resets(rival.browser(), bia)
    assert not resets(acme.browser(), caio)
    assert resets(acme.browser(), bia) and not is_in(lost_phone) and is_in(logged_in("bia"))
    assert resets(make_superuser(acme), caio)

    set_up(logged_in("bia"))
    call_command("reset_second_factor", "BIA@example.com", stdout=io.StringIO())
    assert is_in(logged_in("bia"))
    with pytest.raises(CommandError, match="no second factor"):
        call_command("reset_second_factor", "bia@example.com")
    actors = [event.actor_kind for event in events(acme, "member.second_factor_reset")]
    assert actors == ["user", "user", "system"]
