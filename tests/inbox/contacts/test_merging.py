from functools import partial

from django.utils import timezone

from audit.models import Event
from inbox.chat.mail.sending import send_due
from inbox.models import Contact, Conversation, UnseenReply
from tests.cast import at_once
from tests.inbox.chat.visitor import Visitor
from tests.inbox.contacts.people import ANA, contact_of, refusal, signed_in, vouched
from tests.inbox.email.mails import mail
from tests.inbox.outbox.worker import finish_requests
from tests.inbox.whatsapp.number import ANA as ON_WHATSAPP


def test_a_merge_keeps_everything_and_either_id_finds_the_person(acme):
    older = acme.say(
        "first", {"external_id": "c0", "phone": "011 8888-7777", "attributes": {"a": 1}}
    )
    newer = acme.say("second", ANA | {"attributes": {"b": 2}})
    other, kept = (contact_of(acme, id)["id"] for id in (older, newer))
    operator = acme.with_key("operator")
    (match,) = operator.get(f"contacts/{kept}/duplicates")["results"]
    assert (match["contact"]["id"], match["same"], match["verified"]) == (other, ["phone"], True)
    acme.post(f"conversations/{older}/legal-hold")

    merge = partial(operator.post, f"contacts/{kept}/merge", other_id=other)
    first, second = at_once(merge, merge)
    assert first == second and (first["external_id"], first["attributes"]) == (
        "c1",
        {"a": 1, "b": 2},
    )
    for id in ("c0", "c1"):
        assert len(acme.get(f"conversations?contact={id}")["results"]) == 2
        assert acme.say("again", id) == newer
    assert acme.conversation(newer)["owner"] == "human"  # "first" had no answer
    assert refusal(acme.request("DELETE", f"contacts/{kept}")) == (409, "legal_hold")
    with acme.scope():
        assert Event.objects.filter(action="contact.merged").count() == 1

    blocked = contact_of(acme, acme.say("spam", "c2"))["id"]
    acme.post(f"contacts/{blocked}/block")
    answers = at_once(
        partial(acme.request, "POST", f"contacts/{kept}/merge", {"other_id": blocked}),
        partial(acme.request, "POST", f"contacts/{blocked}/merge", {"other_id": kept}),
    )
    assert sorted(answer.status_code for answer in answers) == [200, 404]
    assert acme.conversation(newer)["is_blocked"]
    with acme.scope():
        assert (Contact.objects.count(), Conversation.objects.count()) == (1, 3)


def test_an_operator_of_one_site_reaches_no_other_sites_customer(acme):
    acme.post("sites", slug="north")
    ours = contact_of(acme, acme.say("hi", ANA | {"external_id": "n1"}, site="north"))["id"]
    theirs = contact_of(acme, acme.say("elsewhere", ANA))["id"]
    north, page = (
        acme.with_key("operator", sites=["north"]),
        acme.browser("operator", sites=["north"]),
    )
    merge = partial(north.request, "POST", f"contacts/{ours}/merge", {"other_id": theirs})
    assert north.get(f"contacts/{ours}/duplicates")["results"] == []
    assert (
        merge().status_code == north.request("PATCH", f"contacts/{theirs}", {}).status_code == 404
    )
    for path in (f"{theirs}/", f"{theirs}/edit/", f"{ours}/merge/{theirs}/"):
        assert page.get(f"/inbox/contacts/{path}").status_code == 404
    assert f"/contacts/{theirs}/" not in page.get("/inbox/contacts/?q=ana").text
    acme.say("hi", ANA, site="north")
    assert refusal(merge()) == (403, "beyond_sites")
    assert "elsewhere" not in page.get(f"/inbox/contacts/{theirs}/").text


def test_a_merged_visitor_learns_and_gains_nothing_of_the_other(acme, number, own_mail):
    acme.configure(chat_enabled=True)
    secret = acme.post("chat-secret")["secret"]
    ana, eve, bob = signed_in(secret), Visitor(), Visitor()
    hers, claimed, third = ana.say("my address"), eve.say("I am Ana"), bob.say("bob here")
    eve.post("contact", reach="eve@x.example")
    bob.post("contact", reach="+55 88 98888-7777")
    kept = contact_of(acme, hers)["id"]
    for id in (claimed, third):
        acme.post(f"contacts/{kept}/merge", other_id=contact_of(acme, id)["id"])
    assert vouched(acme, hers) == {"external_id": "c1"} and vouched(acme, claimed) == {}
    assert eve.say("still me") == claimed and ana.say("and me") == hers
    assert "my address" not in eve.reads() and "bob here" not in eve.reads()
    assert "I am Ana" not in ana.reads() and "bob here" in bob.reads()
    assert not ana.look()["mails_replies"] and "@" not in bob.look()["reach"]

    # The phone that Bob typed draws nobody's WhatsApp in, and is suggested only as a claim.
    assert contact_of(acme, number.hear(ON_WHATSAPP.says("oi")))["id"] != kept
    assert not acme.get(f"contacts/{kept}/duplicates")["results"][0]["verified"]

    acme.patch(f"contacts/{kept}", email="ana@x.example", phone=contact_of(acme, hers)["phone"])
    assert eve.look()["reach"] == ""
    eve.post("contact", reach="eve2@x.example", name="Eve")
    assert vouched(acme, hers) == {"external_id": "c1", "email": "ana@x.example"}
    signed_in(secret, email="ana@x.example").post("sign-in")
    acme.say("from a key of any site", {"external_id": "c1", "email": "key@x.example"})
    for id in (hers, claimed):
        acme.post(f"conversations/{id}/messages", text=f"reply {id}")
    with acme.scope():
        UnseenReply.objects.update(due_at=timezone.now())
    send_due()
    finish_requests()
    sent = {each["To"]: each.get_content() for each in own_mail.mails}
    assert sent.keys() == {"ana@x.example", "eve2@x.example"}
    assert f"reply {hers}" in sent["ana@x.example"] and f"reply {claimed}" in sent["eve2@x.example"]


def test_a_request_for_erasure_finds_a_merged_person_by_any_address(acme, shop):
    acme.configure(chat_enabled=True)
    visitor, caller, kept = Visitor(), Visitor(), contact_of(acme, acme.say("hi", ANA))["id"]
    others = [visitor.say(), caller.say(), shop.receive(mail(sender="work@x.example"))["id"]]
    visitor.post("contact", reach="Home@x.example")
    caller.post("contact", reach="+55 21 97777-6666")
    for id in others:
        acme.post(f"contacts/{kept}/merge", other_id=contact_of(acme, id)["id"])
    for query in ("email=WORK@x.example", "email=home@x.example", "phone=21977776666"):
        assert [each["id"] for each in acme.get(f"contacts?{query}")["results"]] == [kept], query
    for query in ("email=ome@x.example", "email=email", "email=", "phone=", "phone=97"):
        assert acme.get(f"contacts?{query}")["results"] == [], query
