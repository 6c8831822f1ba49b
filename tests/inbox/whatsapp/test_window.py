import re

import pytest
from django.core.files.base import ContentFile

from inbox import outbox_tasks
from tests.inbox.outbox.worker import finish_requests, run_outbox
from tests.inbox.pages import press
from tests.inbox.whatsapp.number import ANA, DAY, PDF, PNG
from tests.standins.whatsapp import GraphError, Person, template

TITLE = {"type": "HEADER", "format": "TEXT", "text": "Order {{1}}"}
LINK = {"type": "BUTTONS", "buttons": [{"type": "URL", "url": "https://example.com/{{1}}"}]}


@pytest.fixture
def id(acme, number, meta):
    """A conversation whose window has closed."""
    meta.templates = [
        template("waiting", "Not yet approved", status="PENDING"),
        template("photo", "Needs a picture", {"type": "HEADER", "format": "IMAGE"}),
        template("link", "Needs a link", LINK),
        template("update", "It left on {{2}}, {{1}}.", TITLE),
        template("resume", "Hi {{first_name}}, may we go on?"),
        template("resume", "Podemos continuar?", language="pt_BR"),
    ]
    id = number.hear(ANA.says("hello", ago=DAY + 60))
    outbox_tasks.tidy_up()
    finish_requests()
    return id


def test_the_queue_flags_only_a_window_that_is_about_to_close(acme, number, monkeypatch):
    acme.configure(agent_mode="off")
    number.hear(ANA.says("fresh"))
    assert "Closes at" not in acme.browser().get("/inbox/").text
    id = number.hear(Person("5511977776666").says("old", ago=DAY - 4 * 3600 + 1))
    assert acme.browser().get("/inbox/").text.count("Closes at") == 1
    announced = []
    monkeypatch.setattr(outbox_tasks, "announce", announced.append)
    outbox_tasks.announce_windows()
    assert [conversation.pk for conversation in announced] == [id]


def test_outside_the_window_free_text_is_refused_and_notes_are_not(acme, number, meta, id):
    response = acme.request("POST", f"conversations/{id}/messages", {"text": "hi"})
    assert (response.status_code, response.json()["error"]["code"]) == (409, "window_closed")
    acme.post(f"conversations/{id}/messages", text="a note", private=True)
    acme.post(f"conversations/{id}/hand-back")
    acme.run_agent(id)
    run_outbox()
    assert number.deliveries(id) == ["failed"] and acme.conversation(id)["owner"] == "human"
    number.hear(ANA.says("still there?"))
    number.reply(id, "hi")
    assert meta.texts == ["hi"]


def test_the_api_lists_and_sends_approved_templates(acme, number, meta, id):
    listed = acme.get(f"conversations/{id}/templates")["results"]
    assert [(one["name"], one["parameters"]) for one in listed] == [
        ("link", ["button_1"]),
        ("photo", ["header_image"]),
        ("resume", ["first_name"]),
        ("resume", []),
        ("update", ["header_1", "1", "2"]),
    ]
    send = f"conversations/{id}/send-template"
    for field, name in {"name": "waiting", "language": "resume", "parameters": "update"}.items():
        assert acme.request("POST", send, {"name": name}).json()["error"]["field"] == field
    values = {"header_1": "77", "1": "Ana\n{{2}}", "2": "Monday"}
    body = {"name": "update", "parameters": values, "external_id": "once"}
    meta.script = [GraphError(132015)]
    first, repeat = [acme.request("POST", send, body) for _ in range(2)]
    assert (first.status_code, repeat.status_code) == (201, 200)
    assert first.json()["text"] == "Order 77\n\nIt left on Monday, Ana {{2}}."
    run_outbox()
    acme.post(f"conversations/{id}/messages/{first.json()['id']}/retry")
    run_outbox()
    (sent,) = meta.sent
    parts = [[one["text"] for one in part["parameters"]] for part in sent["template"]["components"]]
    assert parts == [["77"], ["Ana {{2}}", "Monday"]] and number.deliveries(id) == ["sent"]


def test_only_operators_of_the_site_use_templates(acme, rival, id):
    acme.post("sites", slug="north")
    outsiders = [rival, acme.with_key("operator", sites=["north"]), acme.with_key("client")]
    body = {"name": "resume", "language": "pt_BR"}
    for method, path in ("GET", "templates"), ("POST", "send-template"):
        responses = [api.request(method, f"conversations/{id}/{path}", body) for api in outsiders]
        assert [response.status_code for response in responses] == [404, 404, 403]


def test_the_composer_offers_templates_instead_of_free_text(acme, number, meta, id):
    operator = acme.browser("operator")
    page = operator.get(f"/inbox/{id}/").text
    assert "replaces-reply" in page and "may we go on?" in page and "Not yet approved" not in page
    form = {"name": "resume", "language": "en_US", "blank.first_name": "Ana"}
    form["external_id"] = re.search(r'value="(template:[\d:]+)"', page)[1]
    meta.script = [GraphError(131042)]
    for _ in "a double", "click":
        operator.post(f"/inbox/{id}/send-template/", form)
    run_outbox()
    operator.post(re.search(r'hx-post="(\S+/retry/\d+/)"', operator.get(f"/inbox/{id}/").text)[1])
    run_outbox()
    assert number.texts(id, "operator") == ["Hi Ana, may we go on?"] and len(meta.sent) == 1
    meta.templates = [template("brand_new", "Hello again")]
    operator.post(f"/inbox/{id}/refresh-templates/")
    assert "brand_new" in operator.get(f"/inbox/{id}/").text
    number.hear(ANA.says("yes"))
    assert "replaces-reply" not in operator.get(f"/inbox/{id}/").text


def test_a_template_takes_a_picture_or_a_link_to_one_and_fills_a_button(acme, number, meta, id):
    operator, send = acme.browser("operator"), f"conversations/{id}/send-template"
    for file, is_refused in (ContentFile(PDF, "a.pdf"), True), (ContentFile(PNG, "a.png"), False):
        response = press(operator, id, "send-template", name="photo", file=file)
        assert ("not the kind of file" in response.text) == is_refused
    link = "https://example.com/a.png"
    assert acme.request("POST", send, {"name": "photo"}).json()["error"]["field"] == "parameters"
    acme.post(send, name="photo", parameters={"header_image": link})
    assert acme.post(send, name="link", parameters={"button_1": "a7"})["text"].endswith(".com/a7")
    run_outbox()
    uploaded, linked, button = (one["template"]["components"][0]["parameters"] for one in meta.sent)
    assert meta.uploads[uploaded[0]["image"]["id"]] == ("image/png", PNG)
    assert (linked[0]["image"], button[0]["text"]) == ({"link": link}, "a7")
