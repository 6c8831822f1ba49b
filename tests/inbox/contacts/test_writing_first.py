from functools import partial

from tests.cast import at_once
from tests.forms import Form
from tests.inbox.chat.visitor import Visitor
from tests.inbox.contacts.people import ANA, contact_of, refusal
from tests.inbox.email.mails import reply_to
from tests.inbox.outbox.worker import run_outbox
from tests.standins.whatsapp import ACCOUNT_ID, Person, template


def test_a_mail_leaves_once_and_its_answer_comes_back_to_the_team(acme, shop, smtp):
    contact = contact_of(acme, acme.say("hi", ANA))["id"]
    operator = acme.with_key("operator")
    (channel,) = operator.get(f"contacts/{contact}/channels")["results"]
    body = {
        "contact_id": contact,
        "channel_id": channel["id"],
        "subject": "Order\n7",
        "text": "Ready",
    }
    write = partial(operator.request, "POST", "conversations", body)
    answers = at_once(write, write)
    assert sorted(answer.status_code for answer in answers) == [200, 201]
    id = answers[0].json()["id"]
    run_outbox()
    (sent,) = smtp.mails
    assert (sent["To"], sent["Subject"], sent["In-Reply-To"]) == (ANA["email"], "Order 7", None)

    acme.post(f"conversations/{id}/resolve")
    answered = shop.receive(reply_to(sent, sender=ANA["email"], Cc="eve@x.example"))
    assert (answered["id"], answered["owner"], answered["cc"]) == (id, "human", [])
    assert answered["contact"]["id"] == contact and answered["waiting_since"]
    replaced = {"In_Reply_To": "<theirs@relay.example>", "References": "<theirs@relay.example>"}
    assert shop.receive(reply_to(sent, sender=ANA["email"], **replaced))["id"] == id

    acme.post(f"contacts/{contact}/block")
    assert refusal(write()) == (409, "blocked")
    nameless = contact_of(acme, acme.say("hi", "c2"))["id"]
    response = operator.request("POST", "conversations", body | {"contact_id": nameless})
    assert refusal(response) == (400, "no_address")


def test_a_claimed_address_gets_a_contact_of_its_own_and_opens_no_other_site(acme, shop):
    acme.configure(chat_enabled=True)
    visitor = Visitor()
    contact = contact_of(acme, visitor.say())["id"]
    visitor.post("contact", reach="ana@x.example")
    made = acme.post("conversations", contact_id=contact, channel_id=shop.id, text="Hello")
    assert made["contact"]["id"] != contact and not made["contact"]["verified"]

    acme.post("sites", slug="north")
    acme.patch(f"channels/{shop.id}", site="north")
    theirs = contact_of(acme, acme.say("hi", ANA, site="north"))["id"]
    body = {"contact_id": theirs, "channel_id": shop.id, "text": "Hello"}
    north, default = (acme.with_key("operator", sites=[site]) for site in ("north", "default"))
    assert refusal(north.request("POST", "conversations", body)) == (409, "address_taken")
    assert (
        default.request("POST", "conversations", body | {"contact_id": contact}).status_code == 404
    )


def test_whatsapp_takes_a_template_and_a_gateway_a_text(acme, number, meta, gateway, hook):
    contact = contact_of(acme, acme.say("hi", ANA))["id"]
    meta.templates = [template("ready", "It is ready, {{1}}.")]
    acme.patch(f"channels/{number.id}", business_account_id=ACCOUNT_ID)
    refresh = Form(acme.browser("operator"), f"/inbox/contacts/{contact}/", ".template-list + form")
    assert "It is ready" in refresh.send().text
    meta.templates.append(template("sent", "It was sent."))
    listed = acme.get(f"contacts/{contact}/channels?refresh=true")["results"]
    assert [len(channel["templates"]) for channel in listed] == [2, 0]
    body = {"contact_id": contact, "channel_id": number.id}
    for wrong, why in [
        ({"text": "Ready"}, (409, "window_closed")),
        ({"template": {"name": "ready"}}, (400, "invalid")),
    ]:
        assert refusal(acme.request("POST", "conversations", body | wrong)) == why
    assert len(number.conversations()) == 1

    page = Form(acme.browser("operator"), f"/inbox/contacts/{contact}/", ".template-list form")
    first, second = (page.send(**{"blank.1": "Ana"}) for _click in range(2))
    id = number.hear(Person("551188887777", "BR.7").says("Thanks"))
    assert first["Location"] == second["Location"] == f"/inbox/{id}/"
    assert number.texts(id, "operator") == ["It is ready, Ana."] and number.texts(id) == ["Thanks"]
    assert number.deliveries(id) == ["sent"] and acme.conversation(id)["owner"] == "human"

    by_gateway = body | {"channel_id": gateway.inbox["id"], "text": "Oi", "external_id": "order-7"}
    made = acme.post("conversations", **by_gateway)
    assert acme.request("POST", "conversations", by_gateway | body).status_code == 409
    run_outbox()
    assert hook.sent == [("5511988887777", "Oi")] and made["contact"]["id"] == contact
    assert gateway.post(gateway.chat(), "Oi!")["conversation_id"] == made["id"]
    assert acme.conversation(made["id"])["owner"] == "human"


def test_writing_first_does_not_pass_for_an_answer(acme, number):
    id = number.hear(Person("551188887777", "BR.7").says("Can I change my address?"))
    before = acme.conversation(id)
    body = {"contact_id": before["contact"]["id"], "channel_id": number.id, "text": "Shipped"}
    after = acme.post("conversations", **body)
    assert (after["id"], after["owner"]) == (id, "human")
    assert after["waiting_since"] == before["waiting_since"] is not None


def test_a_visitor_learns_nothing_through_a_phone_that_was_written_to(acme, gateway):
    acme.configure(chat_enabled=True)
    visitor = Visitor()
    contact = contact_of(acme, visitor.say(f"Call me on {ANA['phone']}"))["id"]
    acme.patch(f"contacts/{contact}", phone=ANA["phone"])
    acme.post("conversations", contact_id=contact, channel_id=gateway.inbox["id"], text="Oi")
    hers = acme.say("hi", ANA)
    assert contact_of(acme, hers)["id"] == contact and "@" not in visitor.look()["reach"]
    visitor.post("contact", reach="eve@x.example")
    assert contact_of(acme, hers)["email"] == ANA["email"]
