import logging
import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from tenants.models import Invitation, Member, PasswordReset, User
from tests.cast import at_once
from tests.tenants.people import (
    EVERYTHING,
    NEW_PASSWORD,
    PASSWORD,
    events,
    hire,
    is_in,
    logged_in,
    make_superuser,
    try_login,
)

JOINING = {"name": "Bia", **NEW_PASSWORD}


def link_in(response):
    found = re.search(r'id="secret" value="http://testserver([^"]+)"', response.text)
    return found and found[1]


def invite(browser, email="Bia@example.com", **rights):
    form = {"email": email, "role": "operator", "every_site": "on", **rights}
    return browser.post("/admin/tenants/invitation/add/", form)


def reset_link(browser, member):
    return link_in(browser.post(f"/admin/tenants/member/{member.pk}/reset-link/"))


def alter(tenant, member, **values):
    with tenant.scope():
        Member.objects.filter(id=member.pk).update(**values)


def test_an_invited_person_joins_once_with_the_rights_given(acme, caplog):
    caplog.set_level(logging.DEBUG, "django_structlog")
    link = link_in(invite(acme.browser(), classifications=["internal"]))
    token, browser = link.partition("=")[2], Client()
    with acme.scope():
        assert token not in str(list(Invitation.objects.values()))
    assert "bia@example.com" in browser.get(link).text
    assert browser.post(link, {**JOINING, "repeated_password": "typo"}).status_code == 200
    assert browser.post(link, JOINING).url == "/inbox/"
    member = browser.get("/profile/").wsgi_request.member
    assert (str(member), member.role, member.classifications) == ("Bia", "operator", ["internal"])
    assert Client().post(link, JOINING).status_code == 404
    assert "/join/" in caplog.text and token not in caplog.text
    assert "bia" not in str(events(acme, "invitation.created")[0].data)


def test_two_people_with_one_link_make_one_member(acme):
    link = link_in(invite(acme.browser()))
    assert at_once(*[lambda: Client().post(link, JOINING).status_code] * 2).count(302) == 1
    assert User.objects.filter(name="Bia").count() == 1


def test_an_invitation_ends_when_replaced_cancelled_or_late(acme):
    browser = acme.browser()
    replaced, cancelled = link_in(invite(browser)), link_in(invite(browser))
    late = link_in(invite(browser, "caio@example.com"))
    with acme.scope():
        first, second = Invitation.objects.order_by("id")
        Invitation.objects.filter(id=second.pk).update(expires_at=F("created_at"))
    browser.post(f"/admin/tenants/invitation/{first.pk}/delete/", {"post": "yes"})
    for link in (replaced, cancelled, late, "/join/", "/join/?token=²-%00", "/reset/?token=1-a"):
        assert Client().get(link).status_code == 404


def test_inviting_a_login_of_another_organization_tells_and_gives_nothing(acme, rival):
    hire(rival, "bia")
    pages = []
    for name in ("bia", "eva"):
        made = invite(acme.browser(), f"{name}@example.com")
        opened = Client().get(link_in(made)).text.replace(f"{name}@", "")
        pages.append(re.sub(r'value="\w{64}"', "", opened))
    assert pages[0] == pages[1]
    link = link_in(invite(acme.browser()))
    tries = [Client().post(link, {**JOINING, "current_password": "x"}) for _ in range(6)]
    assert [response.status_code for response in tries] == [200] * 5 + [429]
    assert try_login("bia", address="192.0.2.9").status_code == 302
    with acme.scope():
        assert Member.objects.count() == 1


def test_joining_a_second_organization_shuts_out_the_first_ones_admin(acme, rival):
    bia = hire(rival, "bia")
    kept_link, kept_session = reset_link(rival.browser(), bia), logged_in("bia")
    link, browser = link_in(invite(acme.browser())), Client()
    same = dict.fromkeys([*NEW_PASSWORD, "current_password"], PASSWORD)
    assert browser.post(link, {**JOINING, **same}).status_code == 200
    assert browser.post(link, {**JOINING, "current_password": PASSWORD}).status_code == 302
    assert browser.get("/profile/").wsgi_request.member.organization == acme.organization
    assert not is_in(kept_session)
    assert Client().get(kept_link).status_code == 404


def test_a_limited_admin_invites_no_further_than_themself(acme):
    north = acme.post("sites", slug="north")["id"]
    other = acme.post("sites", slug="south")["id"]
    browser = acme.browser("admin", sites=["north"])
    assert not link_in(invite(browser))
    assert not link_in(invite(browser, chosen_sites=[other]))
    assert not link_in(invite(browser, chosen_sites=[north], classifications=["internal"]))
    assert link_in(invite(browser, chosen_sites=[north]))
    with acme.scope():
        assert Invitation.objects.get().site_ids == [north]


@pytest.mark.parametrize(
    "loss", [{"is_active": False}, {"role": "operator"}, {"classifications": []}]
)
def test_links_die_with_their_admins_rights(acme, loss):
    admin, caio = hire(acme, "dora", "admin"), hire(acme, "caio")
    browser = logged_in("dora")
    links = [link_in(invite(browser, classifications=["public"])), reset_link(browser, caio)]
    assert [Client().get(link).status_code for link in links] == [200, 200]
    alter(acme, admin, **loss)
    assert [Client().post(link, JOINING).status_code for link in links] == [404, 404]


def test_a_reset_link_works_once_and_ends_other_sessions(acme, rechecked):
    bia = hire(acme, "bia")
    link, old_session = reset_link(acme.browser(), bia), logged_in("bia")
    rechecked.clear()
    assert is_in(Client().post(link, NEW_PASSWORD).client)
    assert not is_in(old_session) and f"user.{bia.user_id}" in rechecked
    assert try_login("bia").status_code == 200
    assert Client().post(link, NEW_PASSWORD).status_code == 404
    assert events(acme, "member.reset_link_created")[0].actor_id == acme.admin.pk


def test_a_reset_link_lasts_a_day(acme):
    link = reset_link(acme.browser(), hire(acme, "bia"))
    with acme.scope():
        PasswordReset.objects.update(expires_at=F("expires_at") - timedelta(days=1))
    assert Client().get(link).status_code == 404


def test_only_the_superuser_resets_someone_who_reaches_beyond_the_organization(acme, rival):
    shared, root = hire(acme, "bia"), hire(acme, "root")
    early = reset_link(acme.browser(), shared)
    alter(rival, hire(rival, "bia"), is_active=False)
    User.objects.filter(id=root.user_id).update(is_superuser=True)
    assert Client().post(early, NEW_PASSWORD).status_code == 404
    assert not reset_link(acme.browser(), shared) and not reset_link(acme.browser(), root)
    assert Client().post(reset_link(make_superuser(acme), shared), NEW_PASSWORD).status_code == 302


def test_a_limited_admin_cannot_reset_their_way_up(acme):
    hire(acme, "dora", "admin")
    browser, bia = logged_in("dora"), hire(acme, "bia")
    link = reset_link(browser, bia)
    alter(acme, bia, classifications=EVERYTHING)
    assert Client().post(link, NEW_PASSWORD).status_code == 404
    assert not reset_link(browser, bia)
