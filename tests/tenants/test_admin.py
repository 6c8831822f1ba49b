import pytest
from django.test import Client


def settings_page(tenant):
    return f"/admin/tenants/organization/{tenant.organization.pk}/change/"


def form_of(tenant, **changes):
    values = {"name": "Acme", **tenant.get("settings"), "holidays": "", **changes}
    return {name: value for name, value in values.items() if value is not None}


def test_an_admin_edits_their_own_settings(acme):
    form = form_of(acme, inbox_debounce_ms=1234, holidays="2027-12-25")
    assert acme.browser().post(settings_page(acme), form).status_code == 302
    settings = acme.get("settings")
    assert (settings["inbox_debounce_ms"], settings["holidays"]) == (1234, ["2027-12-25"])


def test_a_model_without_a_key_is_refused_on_the_form(acme):
    page = acme.browser().post(settings_page(acme), form_of(acme, agent_model="gemini:any"))
    assert "GEMINI_API_KEY" in page.content.decode()
    assert acme.get("settings")["agent_model"] == "local"


def test_another_organizations_settings_are_out_of_reach(acme, rival):
    acme.browser().post(settings_page(rival), form_of(rival, inbox_debounce_ms=1))
    assert rival.get("settings")["inbox_debounce_ms"] == 0
    assert "rival" not in acme.browser().get(settings_page(rival), follow=True).content.decode()


@pytest.mark.parametrize(
    "page", ["", "playground/", "tenants/site/", "retrieval/document/", "agents/run/"]
)
def test_pages_open_for_admins_alone(acme, page):
    acme.ask("oi")
    assert acme.browser().get(f"/admin/{page}", follow=True).status_code == 200
    assert acme.browser("operator").get(f"/admin/{page}", follow=True).status_code == 403
    assert Client().get(f"/admin/{page}", follow=True).request["PATH_INFO"] == "/login/"


def test_beats_schedule_is_not_an_organizations(acme):
    assert acme.browser().get("/admin/django_celery_beat/periodictask/").status_code == 403


def test_an_admin_adds_a_site_once(acme):
    for expected in (302, 200):
        response = acme.browser().post("/admin/tenants/site/add/", {"name": "N", "slug": "north"})
        assert response.status_code == expected
    assert [site["slug"] for site in acme.get("sites")["results"]] == ["north", "default"]


def test_the_installations_superuser_edits_beats_schedule(acme):
    acme.admin.is_superuser = True
    acme.admin.save()
    page = "/admin/django_celery_beat/intervalschedule/add/"
    inline = {"periodictask_set-TOTAL_FORMS": 0, "periodictask_set-INITIAL_FORMS": 0}
    assert acme.browser().post(page, {"every": 7, "period": "days", **inline}).status_code == 302
    assert acme.browser().get("/admin/django_celery_beat/periodictask/add/").status_code == 200
