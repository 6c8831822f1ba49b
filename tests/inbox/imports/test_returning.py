"""Who an imported person turns out to be, when they write again or were here already."""

import pytest

from audit.trail import SYSTEM
from inbox.actions.intake import Incoming, Sender, receive_message
from tests.inbox.gateway.caller import Caller
from tests.inbox.imports.results import contact_of, contacts, conversations
from tests.standins.chatwoot import EMAIL, WHATSAPP, WIDGET

PHONE, OLD_SPELLING = "+5511991234567", "551191234567"
LID = "204411223344556@lid"
SENDERS = {
    "api": Sender("api", "c1"),
    "api by phone": Sender("api", "c1", phone="(11) 99123-4567"),
    "gateway": Sender("gateway", PHONE[1:], phone=PHONE),
    "whatsapp": Sender("whatsapp", "BR.1", phone=PHONE, aliases=(OLD_SPELLING, PHONE[1:])),
    "email": Sender("email", "ana@x.example", email="ana@x.example"),
}


def write(tenant, sender):
    """Returns the id of the contact."""
    with tenant.scope():
        site = tenant.organization.site_set.get()
        message, _is_new = receive_message(
            tenant.organization, site, Incoming(sender, "oi"), actor=SYSTEM
        )
    return contact_of(tenant, message.conversation_id)


@pytest.mark.parametrize("was_here", [False, True])
@pytest.mark.parametrize("channel", SENDERS)
def test_they_are_one_contact_whichever_came_first(acme, chatwoot, run, channel, was_here):
    identifier = "c1" if channel == "api" else f"{OLD_SPELLING}@s.whatsapp.net"
    details = {"phone_number": f"+{OLD_SPELLING}", "email": "Ana@X.example"}
    chatwoot.conversation(chatwoot.contact("Ana", identifier=identifier, **details), "antes")
    if was_here:
        write(acme, SENDERS[channel])
    known_as = [each["external_id"] for each in contacts(acme)]
    run()
    id = write(acme, SENDERS[channel])
    assert [(each["id"], each["name"]) for each in contacts(acme)] == [(id, "Ana")]
    assert known_as in ([], [contacts(acme)[0]["external_id"]])
    assert {each["channel"] for each in conversations(acme)} > {"imported"}


@pytest.mark.parametrize("was_here", [False, True])
def test_what_a_visitor_typed_opens_nobodys_history(acme, chatwoot, run, was_here):
    typed = {"phone_number": PHONE, "email": "ana@x.example"}
    impostor = chatwoot.contact("Mal", identifier="mal", **typed)
    chatwoot.conversation(impostor, "sou a Ana", channel=WIDGET)
    for _time in range(2):
        if was_here:
            victims = {write(acme, SENDERS[name]) for name in ("whatsapp", "email")}
        run()
        was_here = True
    acme.post("contacts/import", text="email\nana@x.example")
    (theirs,) = acme.get("conversations?contact=mal")["results"]
    assert theirs["contact"]["id"] not in victims
    found = acme.get(f"contacts?phone={PHONE[1:]}")["results"]
    assert theirs["contact"]["id"] in [each["id"] for each in found]


def test_a_visitor_who_also_wrote_from_the_number_is_known_by_it(acme, chatwoot, run):
    ana = chatwoot.contact("Ana", phone_number=PHONE)
    chatwoot.conversation(ana, "a", channel=WIDGET)
    chatwoot.conversation(ana, "b", channel=WHATSAPP, source_id=OLD_SPELLING)
    run()
    assert write(acme, SENDERS["gateway"]) == conversations(acme)[0]["contact"]["id"]


def test_two_accounts_that_share_a_phone_stay_two_people(acme, chatwoot, run):
    write(acme, SENDERS["api by phone"])
    chatwoot.conversation(chatwoot.contact("Bia", identifier="c2", phone_number=PHONE), "segredo")
    run()
    assert [each["channel"] for each in acme.get("conversations?contact=c1")["results"]] == ["api"]
    assert len(contacts(acme)) == 2


@pytest.mark.parametrize("channel", ["api by phone", "gateway", "whatsapp", "email"])
def test_someone_from_a_file_is_recognised(acme, channel):
    acme.post("contacts/import", text=f"nome,celular,email\nAna,{PHONE},ana@x.example")
    assert [write(acme, SENDERS[channel])] == [each["id"] for each in contacts(acme)]


def test_someone_blocked_there_is_blocked_here(acme, chatwoot, run):
    chatwoot.contact("Spam", identifier="c1", blocked=True)
    run()
    assert acme.conversation(acme.say("oi", "c1"))["is_blocked"]


def test_a_block_reaches_someone_who_was_here_and_is_not_repeated(acme, chatwoot, run):
    id = acme.say("oi", "c1")
    chatwoot.contact("Spam", identifier="c1", blocked=True)
    run()
    assert acme.conversation(id)["is_blocked"]
    acme.post(f"contacts/{contact_of(acme, id)}/unblock")
    run()
    assert not acme.conversation(id)["is_blocked"]


@pytest.mark.parametrize("source", ["chatwoot", "file"])
def test_a_typed_phone_is_not_proven_by_an_id_that_comes_later(acme, chatwoot, run, source):
    impostor = chatwoot.contact("Mal", phone_number=PHONE, email="mal@x.example")
    chatwoot.conversation(impostor, "a", channel=WIDGET)
    chatwoot.conversation(impostor, "b", channel=EMAIL, source_id="mal@x.example")
    run()
    if source == "file":
        acme.post("contacts/import", text="external id,email\nmal,mal@x.example")
    else:
        impostor["identifier"] = "mal"
        run()
    (theirs,) = contacts(acme)
    assert theirs["attributes"] == {"unverified_phone": PHONE}
    assert write(acme, SENDERS["whatsapp"]) != theirs["id"]


@pytest.mark.parametrize(
    ("there", "identifier"),
    [
        ({"phone_number": f"+{OLD_SPELLING}"}, f"{PHONE[1:]}@s.whatsapp.net"),
        ({"identifier": LID.replace("@", ":3@")}, LID),
        ({"phone_number": PHONE, "custom_attributes": {"waha_whatsapp_lid": LID}}, LID),
        (
            {"identifier": LID, "custom_attributes": {"waha_whatsapp_jid": f"{OLD_SPELLING}@c.us"}},
            f"{PHONE[1:]}@c.us",
        ),
        ({"identifier": "5511991234567-1600000000@g.us"}, "5511991234567-1600000000@g.us"),
    ],
)
def test_a_gateway_finds_them_by_any_id_that_it_kept(acme, chatwoot, run, there, identifier):
    chatwoot.conversation(chatwoot.contact("Ana", **there), "antes")
    run()
    gateway = Caller(acme, chatwoot.storage.url)
    gateway.post(gateway.chat(identifier=identifier, phone_number=""), "oi")
    assert len(contacts(acme)) == 1


def test_a_visitors_attributes_identify_nobody(acme, chatwoot, run):
    claim = {"waha_whatsapp_jid": f"{PHONE[1:]}@c.us"}
    chatwoot.conversation(chatwoot.contact("Mal", custom_attributes=claim), "a", channel=WIDGET)
    run()
    assert write(acme, SENDERS["gateway"]) != conversations(acme)[0]["contact"]["id"]


@pytest.mark.parametrize("phone", [None, PHONE])
def test_someone_known_only_by_a_lid_is_found_by_their_gateway(acme, chatwoot, run, phone):
    chatwoot.conversation(chatwoot.contact("Ana", identifier=LID), "antes")
    run()
    gateway = Caller(acme, "")
    gateway.post(gateway.chat(phone_number=phone, identifier=LID), "oi")
    conversations = acme.get("conversations")["results"]
    assert len(conversations) == 2 and len({each["contact"]["id"] for each in conversations}) == 1
