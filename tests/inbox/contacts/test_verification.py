import pytest

from inbox.channels.email.incoming.head import Head
from inbox.channels.email.incoming.vouching import is_vouched
from inbox.models import Conversation
from tests.inbox.contacts.people import ANA, contact_of, vouched
from tests.inbox.email.mails import mail, reply_to

PASSED = "mx.example; dmarc=pass (p=NONE) header.from=customer.example"
FROM = "From: Ana <ana@customer.example>\n"


@pytest.mark.parametrize(
    ("results", "rest", "verdict"),
    [
        (PASSED, FROM, True),
        (
            "spf=none (ip is 192.0.2.1); dmarc=pass action=none header.from=Customer.Example",
            FROM,
            True,
        ),
        ('mx;\n dkim=pass header.i=@customer.example header.b="a/b="', FROM, True),
        ("mx; spf=pass (a; b) smtp.mailfrom=bounce@customer.example; dmarc=none", FROM, True),
        (PASSED, FROM + "Reply-To: ana@customer.example\n", True),
        (PASSED, FROM + "Reply-To: eve@customer.example\n", False),
        (PASSED, FROM + "From: eve@customer.example\n", False),
        (PASSED, "Sender: ana@customer.example\n", False),
        ("mx; none", f"Authentication-Results: {PASSED}\n{FROM}", False),
        ("mx; dmarc=pass header.from=evil.example", FROM, False),
        ("mx; dkim=pass header.d=evil.example; spf=pass smtp.helo=customer.example", FROM, False),
        ("mx; dkim=pass header.d=mer.example; dkim=fail header.d=customer.example", FROM, False),
        ("mx; dkim=pass header.d=evil.customer.example", FROM, False),
        ("mx; spf=pass smtp.mailfrom=customer.example; dmarc=fail", FROM, False),
        ("mx; spf=none (; dmarc=pass ); arc=pass (i=1 dmarc=pass)", FROM, False),
        ('mx; spf=pass smtp.mailfrom="a; dmarc=pass "@evil.example', FROM, False),
        ('mx; spf=pass smtp.mailfrom="a@customer.example"@evil.example', FROM, False),
        (
            'mx; spf=pass (of "); dmarc=pass ("@evil.example) smtp.mailfrom=evil.example',
            FROM,
            False,
        ),
    ],
)
def test_only_the_receiving_servers_word_on_from_counts(results, rest, verdict):
    assert is_vouched(Head(f"Authentication-Results: {results}\n{rest}\nHi".encode())) is verdict


def test_a_thread_is_vouched_for_only_while_its_latest_mails_are(acme, shop):
    first = mail(Authentication_Results=PASSED)
    id = shop.receive(first)["id"]
    address = "ana@customer.example"
    assert contact_of(acme, id)["verified"]
    assert vouched(acme, id) == {"external_id": address, "email": address}
    shop.receive(reply_to(first, "forged"))
    assert not contact_of(acme, id)["verified"] and vouched(acme, id) == {}
    shop.receive(reply_to(first, "true", Authentication_Results=PASSED))
    assert vouched(acme, id) == {}
    shop.reply({"id": id})
    assert vouched(acme, id)["email"] == address

    # An address that nobody vouched for is no id, and replaces no detail, after a merge either.
    stranger = shop.receive(mail(sender="eve@x.example"))
    acme.post(f"contacts/{stranger['contact']['id']}/merge", other_id=contact_of(acme, id)["id"])
    shop.receive(mail("again", sender="eve@x.example"))
    assert vouched(acme, id) == {"email": address} and vouched(acme, stranger["id"]) == {}

    assert acme.patch(f"channels/{shop.id}", distrust_senders=True)["distrust_senders"]
    shop.receive(reply_to(first, "who knows", Authentication_Results=PASSED))
    assert vouched(acme, id) == {}


def test_programs_and_gateways_vouch_for_people_and_not_for_groups(acme, gateway):
    id = acme.say("hi", ANA | {"attributes": {"plan": "gold", "orders": 3}})
    acme.say("hi", {"external_id": "c1", "attributes": {"plan": None, "vip": True}})
    contact = contact_of(acme, id)
    assert contact["verified"] and contact["attributes"] == {"orders": 3, "vip": True}
    assert vouched(acme, id) == {name: ANA[name] for name in ("external_id", "phone", "email")}
    for bad in (
        {"a": {"b": 1}},
        {"": 1},
        {"a": "x" * 1001},
        dict.fromkeys(map(str, range(51)), 1),
        [],
    ):
        body = {"text": "hi", "contact": {"external_id": "c1", "attributes": bad}}
        assert acme.request("POST", "messages", body).status_code == 400, bad

    assert vouched(acme, gateway.chat())["external_id"] == "c1"  # by the phone that both gave
    group = gateway.chat(phone_number="", identifier="1203630@g.us")
    assert vouched(acme, group) == {} and not contact_of(acme, group)["verified"]
    merging = {"other_id": contact_of(acme, group)["id"]}
    assert acme.request("POST", f"contacts/{contact['id']}/merge", merging).status_code == 409
    with acme.scope():
        Conversation.objects.filter(id=id).update(channel="imported")
    assert vouched(acme, id) == {}
