import pytest

from tests.forms import Form


@pytest.fixture
def form(acme):
    acme.configure(language="en")
    return Form(acme.browser(), f"/admin/tenants/organization/{acme.organization.pk}/change/")


@pytest.mark.parametrize(
    ("field", "good", "bad", "reason"),
    [
        ("chat_origins", "https://a.example", "loja.example", "Write a website as https://"),
        ("chat_origins", "https://a.example", "https://b.example/%s", "Write a website as"),
        ("holidays", "2027-12-25", "Natal", "Enter a valid date"),
    ],
)
def test_a_bad_entry_is_named_with_its_reason(acme, form, field, good, bad, reason):
    assert f"“{bad}”: {reason}" in form.send(**{field: f"{good}, {bad}"}).text
    error = acme.request("PATCH", "settings", {field: [good, bad]}).json()["error"]
    place, _, why = error["message"].partition(": ")
    assert (error["field"], place) == (field, f"{field}[1]") and why


def test_entries_may_be_on_lines_and_end_in_a_comma(acme, form):
    assert form.send(chat_origins="https://a.example\r\n https://b.example,\r\n").status_code == 302
    assert acme.get("settings")["chat_origins"] == ["https://a.example", "https://b.example"]
