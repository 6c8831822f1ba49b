from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from audit.trail import SYSTEM
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.channels import arrivals
from inbox.contacts import phones
from inbox.models import Contact
from tenants.models import Site
from tests.inbox.outbox.worker import let_pass
from tests.inbox.whatsapp.number import ANA, PNG
from tests.standins.whatsapp import GraphError, Person

MOVED = Person("5511955554444", "BR.2002", "Ana")


def contacts(number):
    return {conversation["contact"]["id"] for conversation in number.conversations()}


def test_a_customer_with_no_phone_is_stored_and_answered(acme, number, meta):
    id = number.hear(Person(user_id="BR.1001").says("hello"))
    number.reply(id, "hi")
    contact = acme.conversation(id)["contact"]
    assert (contact["external_id"], contact["phone"]) == ("BR.1001", "")
    assert meta.sent[0]["recipient"] == "BR.1001"
    assert number.hear(ANA.says("now with my number"), Person(ANA.wa_id).says("only that")) == id
    assert acme.conversation(id)["contact"]["phone"] == "+5588988887777"


def test_both_spellings_of_a_mobile_are_one_person_answered_as_meta_spells_it(number, meta):
    id = number.hear(Person("5588988887777").says("a"), Person("558888887777").says("b"))
    assert len(number.conversations()) == 1 and sorted(number.texts(id)) == ["a", "b"]
    number.hear(Person("558888887777").says("c"))
    number.reply(id, "hi")
    assert meta.sent[0]["to"] == "+558888887777"


def test_a_landline_gains_no_nine(number):
    number.hear(Person("558832221111").says("a"), Person("5588932221111").says("b"))
    stored = {conversation["contact"]["phone"] for conversation in number.conversations()}
    assert stored == {"+558832221111", "+5588932221111"}


def test_numbers_as_people_type_them():
    assert phones.as_typed("(088) 98888-7777", "pt-br") == phones.canonical("558888887777")
    assert phones.as_typed("+1 415 555 0100", "pt-br") == "14155550100"
    assert phones.canonical("5215512345678") == phones.canonical("+52 55 1234 5678")


@pytest.mark.parametrize("api_first", [True, False])
def test_a_programs_contact_with_the_same_phone_is_the_same_person(acme, number, api_first):
    known = {"external_id": "crm-7", "name": "Ana Lima", "phone": "+55 88 98888-7777"}
    steps = [lambda: acme.say("by API", known), lambda: number.hear(ANA.says("by WhatsApp"))]
    for step in steps if api_first else steps[::-1]:
        step()
    first, second = [conversation["contact"] for conversation in number.conversations()]
    assert first == second and (first["name"], first["external_id"]) == ("Ana Lima", "crm-7")


def test_a_phone_that_a_visitor_typed_or_that_two_share_joins_nobody(acme, number):
    with acme.scope():
        visitor = Incoming(Sender("chat", "visitor", phone="+5588988887777"), "hi")
        receive_message(acme.organization, Site.objects.get(), visitor, actor=SYSTEM)
    for external_id in "mother", "son":
        acme.say("hi", {"external_id": external_id, "phone": f"+{MOVED.wa_id}"})
    number.hear(ANA.says("hello"), MOVED.says("hello"))
    assert len(contacts(number)) == 5


@pytest.mark.parametrize("fields", [("wa_id", "user_id"), ("wa_id",), ("user_id",)])
def test_a_changed_number_keeps_the_contact_and_gets_the_answers(number, meta, fields):
    old, new = (Person(**{name: getattr(one, name) for name in fields}) for one in (ANA, MOVED))
    id = number.hear(old.says("hello"))
    change = old.becomes(new)
    number.hear(change, change)
    number.reply(id, "hi")
    assert (meta.sent[0].get("to") or meta.sent[0]["recipient"]).lstrip("+") in vars(new).values()
    assert number.hear(new.says("it is me")) == id
    assert number.texts(id, "system").count("The customer changed their number") == 1


def test_a_change_waits_for_a_first_message_that_is_still_being_stored(acme, number, meta):
    meta.media_script = [GraphError(131000, 500)]
    first = ANA.sends("image", {"id": meta.hold(PNG), "caption": "first"})
    number.hear(first, ANA.becomes(MOVED), MOVED.says("second"))
    for _ in range(2):
        let_pass(acme, seconds=2)
    (conversation,) = number.conversations()
    assert number.texts(conversation["id"]) == ["first", "second"]


def test_the_old_number_is_neither_brought_back_nor_inherited(acme, number, meta):
    id = number.hear(ANA.says("hello", ago=60))
    number.hear(ANA.becomes(MOVED))
    assert number.hear(ANA.says("delayed", ago=30)) == id
    assert number.hear(Person(ANA.wa_id, "BR.3003", "Stranger").says("hello")) != id
    number.reply(id, "hi")
    assert meta.sent[0]["to"] == acme.conversation(id)["contact"]["phone"] == f"+{MOVED.wa_id}"


def test_a_message_that_overtakes_the_change_ends_up_on_the_same_contact(acme, number):
    old = number.hear(ANA.says("unanswered", ago=60))
    kept = contacts(number)
    new = number.hear(MOVED.says("it is me"))
    number.hear(ANA.becomes(MOVED, ago=5))
    assert contacts(number) == kept and acme.conversation(old)["status"] == "resolved"
    assert acme.conversation(new)["owner"] == "human"
    assert number.hear(MOVED.says("again")) == new


def test_deleting_a_contact_leaves_no_word_phone_or_id_in_any_table(acme, number, meta):
    acme.post("webhooks", url=f"{meta.url}/refused-as-private")
    meta.media_script = [GraphError(131000, 500)] * 20
    id = number.hear(
        ANA.says("zebra"), ANA.sends("image", {"id": meta.hold(PNG), "caption": "zebra"})
    )
    let_pass(acme, seconds=2)
    number.reply(id, "zebra")
    traces = ["zebra", "wamid", "88887777", ANA.user_id]

    def found():
        tables = [model for model in apps.get_models() if hasattr(model, "organization_id")]
        rows = {model.__name__: str([*model.objects.values()]) for model in tables}
        return {name for name, text in rows.items() if any(trace in text for trace in traces)}

    with acme.scope():
        assert found() >= {"Arrival", "Dispatch", "Route", "Identity"}
        Contact.objects.all().delete()
        assert found() == set()


def test_a_phone_joins_nobody_on_another_site(acme, number):
    acme.post("sites", slug="outlet")
    id = number.hear(ANA.says("hello"))
    outlet = acme.with_key("client", sites=["outlet"])
    theirs = outlet.say("hi", {"external_id": "z", "phone": "+55 88 98888-7777"})
    assert outlet.conversation(theirs)["contact"]["id"] != acme.conversation(id)["contact"]["id"]


def test_a_recycled_number_is_a_new_person(number, meta):
    ana = number.hear(ANA.says("hello", ago=100))
    assert number.hear(Person(ANA.wa_id, "BR.3003", "Stranger").says("hello")) != ana
    number.reply(ana, "for Ana alone")
    assert meta.sent[0]["recipient"] == ANA.user_id


@pytest.mark.parametrize("user_id", ["BR.9", ""])
def test_replies_to_a_numbers_former_holder_never_reach_the_new_one(acme, number, meta, user_id):
    bob = number.hear(Person(MOVED.wa_id, user_id, "Bob").says("hello", ago=3000))
    with acme.scope():
        Contact.objects.update(created_at=timezone.now() - timedelta(days=9))
    number.hear(ANA.says("hello", ago=60), ANA.becomes(MOVED))
    let_pass(acme, seconds=2)
    acme.request("POST", f"conversations/{bob}/messages", {"text": "for Bob alone"})
    let_pass(acme, seconds=2)
    assert [sent.get("recipient") for sent in meta.sent] == ([user_id] if user_id else [])
    assert acme.conversation(bob)["contact"]["phone"] == ""


@pytest.mark.parametrize("order", [1, -1])
def test_a_message_with_one_id_keeps_its_turn_with_one_that_has_both(acme, number, order):
    number.tell(*[ANA.says("both"), Person(ANA.wa_id).says("the phone alone")][::order])
    with acme.scope():
        assert arrivals.claim(number.id) and not arrivals.claim(number.id)


def test_an_argentine_mobile_is_one_person_with_or_without_its_nine(acme, number):
    id = acme.say("hola", {"external_id": "crm-1", "phone": "+54 11 2345-6789"})
    number.hear(Person("5491123456789").says("hola"))
    assert contacts(number) == {acme.conversation(id)["contact"]["id"]}


def test_a_message_from_before_a_change_of_number_joins_the_same_person(acme, number):
    old, new = Person("558888887777"), Person("5511955554444")
    id = number.hear(old.says("hello", ago=90))
    number.hear(old.becomes(new, ago=30))
    assert number.hear(old.says("delayed", ago=60)) == id
    assert len(acme.get("contacts?phone=88 98888-7777")["results"]) == 1
    assert number.hear(old.says("a stranger has it now")) != id


def test_a_phone_that_a_program_changed_joins_no_two_whatsapp_users(acme, number, meta):
    people = Person("5588988887777", "BR.1"), Person("5511955554444", "BR.2")
    ids = []
    for person in people:
        acme.say("oi", {"external_id": "crm-1", "phone": f"+{person.wa_id}"})
        ids.append(number.hear(person.says("oi")))
    number.reply(ids[0], "your balance")
    assert len(set(ids)) == 2 and meta.sent[-1]["to"].lstrip("+") == people[0].wa_id
