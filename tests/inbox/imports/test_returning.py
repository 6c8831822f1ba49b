"""Who an imported person turns out to be, when they write again or were here already."""

import pytest

from audit.trail import SYSTEM
from inbox.actions.intake import Incoming, Sender, receive_message
from tests.inbox.imports.results import contact_of, contacts, conversations
from tests.standins.chatwoot import WHATSAPP, WIDGET

PHONE, OLD_SPELLING = "+5511991234567", "551191234567"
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
