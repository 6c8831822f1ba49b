import re

from inbox.directory.pages import PAGE_SIZE
from inbox.models import Contact
from tests.forms import Form
from tests.inbox.contacts.people import ANA, contact_of, refusal


def test_contacts_are_searched_and_paged(acme, rival):
    rival.say("hi", ANA)
    ana = contact_of(acme, acme.say("hi", ANA | {"name": "Conceição <b>"}))["id"]
    with acme.scope():
        rows = [Contact(organization=acme.organization, name="Imported") for _ in range(PAGE_SIZE)]
        Contact.objects.bulk_create(rows)
    everywhere, limited = acme.browser("operator"), acme.browser("operator", sites=["default"])

    def found(browser, query):
        page = browser.get(f"/inbox/contacts/?{query}").text
        assert "<b>" not in page
        return [int(id) for id in re.findall(r'href="/inbox/contacts/(\d+)/"', page)]

    for words in ("concei", "ANA@x.example", "7777", "(11) 8888-7777", "c1"):
        assert found(everywhere, f"q={words}") == [ana], words
    first = found(everywhere, "")
    assert len(first) == PAGE_SIZE and found(everywhere, f"before={first[-1]}") == [ana]
    assert found(limited, "") == [ana] and found(everywhere, "q=%00'%25&before=x") == []
    assert everywhere.get(f"/inbox/contacts/{first[0]}/").status_code == 200


def test_an_edit_changes_only_what_its_user_touched(acme, admin):
    attributes = {"orders": 3, "plan": "gold", "gone": "x", "address": "Rua A\nRio"}
    id = contact_of(acme, acme.say("hi", ANA | {"attributes": attributes}))["id"]
    operator, path = acme.with_key("operator"), f"contacts/{id}"
    form = Form(admin, f"/inbox/contacts/{id}/edit/", ".contact-form")
    operator.patch(
        path, email="new@x.example", attributes={"plan": "free", "gone": None, "vip": True}
    )

    typed = {"name": "Ana Souza", "attribute.orders": "4", "new_name": "city", "new_value": "Rio"}
    assert form.send(**typed).status_code == 302
    contact = acme.get(path)
    assert (contact["name"], contact["email"]) == ("Ana Souza", "new@x.example")
    expected = {"orders": 4, "plan": "free", "vip": True, "city": "Rio", "address": "Rua A\nRio"}
    assert contact["attributes"] == expected

    conflict = form.send(email="mine@x.example")
    assert "While you were editing" in conflict.text
    assert "does not look right" in form.after(conflict).send(phone="call me").text
    assert acme.get(path) == contact
    assert refusal(operator.request("PATCH", path, {"email": "a b"})) == (400, "invalid")
    assert refusal(operator.request("PATCH", path, {"verified": True})) == (400, "unknown_field")
    assert operator.request("DELETE", path).status_code == 403
