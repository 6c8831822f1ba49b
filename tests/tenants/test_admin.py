import re

import pytest

from tenants.actions import settings_warnings
from tenants.models.settings import SETTING_NAMES


def settings_page(tenant):
    return f"/admin/tenants/organization/{tenant.organization.pk}/change/"


def form_of(tenant, **changes):
    stored = {
        name: value / 1000 if name.endswith("_ms") else value
        for name, value in tenant.get("settings").items()
    }
    values = {"name": "Acme", **stored, "holidays": "", **changes}
    return {name: value for name, value in values.items() if value is not None}


def test_an_admin_edits_their_own_settings(acme):
    form = form_of(acme, inbox_debounce_ms="1,234", holidays="2027-12-25")
    assert acme.browser().post(settings_page(acme), form).status_code == 302
    settings = acme.get("settings")
    assert (settings["inbox_debounce_ms"], settings["holidays"]) == (1234, ["2027-12-25"])


def test_hours_and_dates_are_taken_as_a_brazilian_types_them(acme):
    typed = {"opening_time": "9h", "closing_time": "18H30", "holidays": "25/12/2027"}
    typed["weekday_hours_sat"] = "8h às 12h e 14h-17h30"
    page = acme.browser().post(settings_page(acme), form_of(acme, **typed), follow=True)
    assert "As configurações foram salvas." in page.text and "America/São Paulo" in page.text
    assert re.search(r'name="agent_timeout_ms" value="30"', page.text)
    saved = acme.get("settings")
    assert (saved["opening_time"], saved["closing_time"]) == ("09:00:00", "18:30:00")
    assert saved["weekday_hours"] == {"sat": [["08:00", "12:00"], ["14:00", "17:30"]]}
    assert saved["holidays"] == ["2027-12-25"]


def test_a_model_without_a_key_is_refused_on_the_form(acme):
    page = acme.browser().post(settings_page(acme), form_of(acme, agent_model="gemini:any"))
    assert "GEMINI_API_KEY" in page.content.decode()
    assert acme.get("settings")["agent_model"] == "local"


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


@pytest.fixture
def warning_on_top_k():
    def warn(organization, values, **rest):
        if "rag_top_k" in values:
            return [f"From {organization.rag_top_k} to {values['rag_top_k']}."]
        return []

    settings_warnings.connect(warn)
    yield
    settings_warnings.disconnect(warn)


def test_a_warning_holds_the_save_until_those_values_are_confirmed(acme, warning_on_top_k):
    browser, page = acme.browser(), settings_page(acme)
    warned = browser.post(page, form_of(acme, rag_top_k=3))
    assert "From 10 to 3." in warned.text
    confirmed = re.search(r'name="confirmed" value="(\w+)"', warned.text)[1]
    assert "to 2." in browser.post(page, form_of(acme, rag_top_k=2, confirmed=confirmed)).text
    assert acme.get("settings")["rag_top_k"] == 10
    browser.post(page, form_of(acme, rag_top_k=3, confirmed=confirmed))
    assert acme.get("settings")["rag_top_k"] == 3


def test_the_form_has_every_setting_and_wants_both_opening_times(acme):
    page = acme.browser().post(settings_page(acme), form_of(acme, opening_time="09:00"))
    form = page.context["adminform"].form
    assert set(form.fields) == {"name", "logo", "remove_logo", *SETTING_NAMES}
    assert list(form.errors) == ["closing_time"]


def test_an_admin_of_some_sites_only_reads_the_settings(acme):
    browser = acme.browser("admin", sites=["default"])
    assert browser.get(settings_page(acme)).status_code == 200
    assert browser.post(settings_page(acme), form_of(acme, rag_top_k=3)).status_code == 403
