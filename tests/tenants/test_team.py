import pytest
from django.db import connection
from django.test import Client

from tenants.access import find_member
from tenants.actions import member_changed
from tenants.models import Member
from tests.cast import at_once
from tests.tenants.people import EVERYTHING, events, hire, is_in, logged_in, make_superuser


def edit(browser, member, **changes):
    form = {
        "role": member.role,
        "every_site": member.site_ids is None,
        "chosen_sites": member.site_ids or [],
        "classifications": member.classifications,
        "is_active": True,
    }
    return browser.post(f"/admin/tenants/member/{member.pk}/change/", form | changes)


def stored(tenant, member):
    with tenant.scope():
        return Member.objects.get(id=member.pk)


def switch(browser, slug):
    return browser.post("/profile/organization/", {"organization": slug})


def place_of(browser):
    return browser.get("/profile/").wsgi_request.member.organization.slug


@pytest.fixture
def announced():
    calls = []

    def receiver(member, **rest):
        calls.append((member.pk, connection.in_atomic_block))

    member_changed.connect(receiver)
    yield calls
    member_changed.disconnect(receiver)


def test_a_change_of_rights_is_audited_and_announced(acme, announced, rechecked):
    north, bia = acme.post("sites", slug="north")["id"], hire(acme, "bia")
    edit(acme.browser(), bia, role="admin", every_site=False, chosen_sites=[north])
    assert events(acme, "member.changed")[0].data["changes"] == {
        "role": {"old": "operator", "new": "admin"},
        "site_ids": {"old": None, "new": [north]},
    }
    assert (announced, rechecked) == ([(bia.pk, True)], [f"user.{bia.user_id}"])


def test_deactivating_ends_sessions_for_good(acme, announced):
    bia = hire(acme, "bia")
    session = logged_in("bia")
    edit(acme.browser(), bia, is_active=False)
    assert not is_in(session) and announced == [(bia.pk, True)]
    edit(acme.browser(), bia)
    assert not is_in(session)
    copied = Client()
    copied.cookies["sessionid"] = session.cookies["sessionid"].value
    assert is_in(logged_in("bia", browser=session)) and not is_in(copied)


def test_deactivating_leaves_another_organizations_session_alone(acme, rival):
    bia = hire(acme, "bia")
    hire(rival, "bia")
    session = logged_in("bia")
    switch(session, "rival")
    edit(acme.browser(), bia, is_active=False)
    assert place_of(session) == "rival"
    assert switch(session, "acme").status_code == 404


@pytest.mark.parametrize(
    "change", [{"is_active": False}, {"role": "operator"}, {"classifications": ["public"]}]
)
def test_the_last_admin_stays_even_with_the_superuser_visiting(acme, rival, change):
    switch(make_superuser(rival), "acme")
    hire(acme, "limited", "admin")
    acme.configure(language="en")
    browser = acme.browser()
    page = browser.get(edit(browser, find_member(acme.admin), **change).url)
    assert "last admin" in page.text
    member = find_member(acme.admin)
    assert member.is_admin and member.is_unlimited


@pytest.mark.parametrize("each_other", [True, False])
def test_two_admins_leaving_at_once_leave_one(acme, each_other):
    admins = [find_member(acme.admin), hire(acme, "bia", "admin", classifications=EVERYTHING)]
    browsers = [acme.browser(), logged_in("bia")]
    first, second = reversed(admins) if each_other else admins
    at_once(
        lambda: edit(browsers[0], first, is_active=False),
        lambda: edit(browsers[1], second, is_active=False),
    )
    assert sorted(stored(acme, admin).is_active for admin in admins) == [False, True]


def test_a_limited_admin_widens_nobody_and_touches_nobody_wider(acme):
    south = acme.post("sites", slug="south", name="Loja Sul")["id"]
    dora, wider = hire(acme, "dora", "admin", sites=["default"]), hire(acme, "wider")
    browser = logged_in("dora")
    edit(browser, dora, every_site=True)
    edit(browser, dora, chosen_sites=[south])
    edit(browser, dora, classifications=EVERYTHING)
    edit(browser, wider, is_active=False)
    assert not events(acme, "member.changed") and stored(acme, wider).is_active
    assert "wider@" not in browser.get("/admin/tenants/member/").text
    assert "Loja Sul" not in browser.get(f"/admin/tenants/member/{dora.pk}/change/").text


def test_a_person_switches_between_their_own_organizations_only(acme, rival):
    hire(acme, "bia", "admin")
    browser = logged_in("bia")
    assert switch(browser, "rival").status_code == switch(browser, "none").status_code == 404
    hire(rival, "bia")
    csrf_before = browser.cookies["csrftoken"].value
    assert switch(browser, "rival").url == "/inbox/"
    assert place_of(browser) == "rival"
    assert browser.get("/admin/", follow=True).status_code == 403
    assert browser.cookies["csrftoken"].value != csrf_before


def test_the_superuser_creates_and_enters_an_organization_on_its_record(acme):
    form = {"name": "Nova", "slug": "nova", "language": "en"}
    assert acme.browser().post("/admin/organizations/", form).status_code == 403
    browser = make_superuser(acme)
    page = browser.post("/admin/organizations/", form, follow=True)
    assert "Invite its first admin" in page.text
    assert place_of(browser) == "nova"
    rows = browser.get("/admin/audit/event/").context["rows"]
    assert {(row["event"].action, row["event"].actor_id) for row in rows} >= {
        (action, acme.admin.pk)
        for action in ("organization.created", "member.added", "organization.entered")
    }
    assert "already exists" in browser.post("/admin/organizations/", form).text


def test_an_organization_cannot_lock_the_superuser_out(acme):
    root = hire(acme, "root")
    root.user.is_superuser = True
    root.user.save()
    edit(acme.browser(), root, is_active=False)
    assert logged_in("root").get("/admin/organizations/").status_code == 200
