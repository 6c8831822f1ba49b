import io

from django.core.management import call_command

from tenants.models import User
from tests.tenants.people import (
    NEW_PASSWORD,
    PASSWORD,
    events,
    hire,
    is_in,
    logged_in,
    try_login,
)


def test_an_operator_sets_their_name_language_and_zone(acme):
    hire(acme, "bia")
    form = {"name": "Bia <b>", "language": "en", "time_zone": "Asia/Tokyo"}
    page = logged_in("bia").post("/profile/", form, follow=True).text
    assert "Your profile was saved." in page and "Bia &lt;b&gt;" in page
    assert User.objects.filter(**form).count() == 1
    assert "Bia" not in str(events(acme, "member.profile_changed")[0].data)


def test_a_bad_zone_saves_nothing(acme):
    page = acme.browser().post("/profile/", {"name": "Kept", "time_zone": "../etc"})
    assert 'value="Kept"' in page.text
    assert not User.objects.filter(name="Kept").exists()


def test_a_new_password_logs_the_other_devices_out(acme, rechecked):
    bia = hire(acme, "bia")
    here, there = logged_in("bia"), logged_in("bia")
    rechecked.clear()
    here.post("/profile/password/", {"current_password": PASSWORD, **NEW_PASSWORD})
    assert (is_in(here), is_in(there)) == (True, False)
    assert rechecked == [f"user.{bia.user_id}"]
    assert try_login("bia", NEW_PASSWORD["new_password"]).status_code == 302
    assert len(events(acme, "member.password_changed")) == 1


def test_an_open_session_cannot_guess_the_password(acme):
    browser, form = acme.browser(), {"current_password": "wrong", **NEW_PASSWORD}
    statuses = [browser.post("/profile/password/", form).status_code for _ in range(6)]
    assert statuses == [200] * 5 + [429]


def test_changepassword_is_audited_in_each_organization(acme, rival, monkeypatch, rechecked):
    bia = hire(acme, "bia")
    hire(rival, "bia")
    monkeypatch.setattr("getpass.getpass", lambda prompt: "typed at the console")
    call_command("changepassword", "BIA@example.com", stdout=io.StringIO())
    assert rechecked == [f"user.{bia.user_id}"]
    assert try_login("bia", "typed at the console").status_code == 302
    for tenant in (acme, rival):
        assert [event.actor_kind for event in events(tenant, "member.password_changed")] == [
            "system"
        ]
