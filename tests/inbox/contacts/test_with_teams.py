from inbox.models import Contact, Conversation
from tests.inbox.chat.visitor import Visitor
from tests.inbox.contacts.people import ANA, contact_of, refusal, signed_in
from tests.inbox.routing.desk import Desk
from tests.inbox.whatsapp.number import ANA as ON_WHATSAPP


def test_someone_limited_to_a_team_reaches_only_its_contacts(acme, shop, number, gateway):
    acme.configure(chat_enabled=True)
    desk = Desk(acme)
    desk.hire("bia", teams_only=True)
    gone, sales = desk.team("Gone"), desk.team("Sales", "bia")
    key, page = acme.with_key("operator", team_ids=[gone, sales]), desk.browser("bia")
    acme.ok("DELETE", f"teams/{gone}")
    visitor = Visitor()
    ids = [number.hear(ON_WHATSAPP.says("oi")), visitor.say(), acme.say("hi", ANA | {"phone": ""})]
    ids.append(acme.say("hi", {"external_id": "c2", "phone": "+55 21 97777-6666"}))
    visitor.post("contact", reach="+55 21 97777-6666")
    for id in ids[1:3]:
        acme.patch(f"conversations/{id}", team_id=sales)
    on_whatsapp, claimant, ours, theirs = (contact_of(acme, id)["id"] for id in ids)
    with acme.scope():
        imported = Contact.objects.create(organization=acme.organization, email=ANA["email"]).pk

    assert key.get(f"contacts/{ours}/duplicates")["results"] == []
    for id in (theirs, imported):
        assert f"/contacts/{id}/" not in page.get("/inbox/contacts/").text
        assert page.get(f"/inbox/contacts/{id}/").status_code == 404
        assert key.request("PATCH", f"contacts/{id}", {"name": "x"}).status_code == 404
        assert key.request("POST", f"contacts/{ours}/merge", {"other_id": id}).status_code == 404

    def write(contact, channel):
        body = {"contact_id": contact, "channel_id": channel, "text": "Hello"}
        return key.request("POST", "conversations", body)

    assert write(ours, shop.id).json()["team"]["id"] == sales
    assert refusal(write(claimant, gateway.inbox["id"])) == (409, "address_taken")
    acme.post(f"contacts/{ours}/merge", other_id=on_whatsapp)
    assert refusal(write(ours, number.id)) == (409, "beyond_teams")


def test_a_customer_keeps_their_team_person_and_place_when_two_threads_become_one(acme):
    acme.configure(chat_enabled=True)
    desk, secret = Desk(acme), acme.post("chat-secret")["secret"]
    desk.hire("bia", teams_only=True)
    usual, bills = desk.team("Usual", is_default=True), desk.team("Bills", "bia")
    desk.rule("All", "handed_off", {}, team_id=usual)
    acme.post("slas", name="Soon", first_response_seconds=3600, opening_hours_only=False)
    ana, anonymous = signed_in(secret), Visitor()
    older = desk.call_people(ana.say("my bill"), "high")
    acme.post(f"conversations/{older}/transfer", team_id=bills)
    before, newer = acme.conversation(older), anonymous.say("anyone?")
    ana.post("sign-in", anonymous=anonymous.token)
    after = acme.conversation(newer)
    for name in ("team", "assignee", "priority", "waiting_since", "sla"):
        assert after[name] == before[name] is not None, name

    # Whoever must answer can read the question, though it was asked while the AI had it.
    asked, last = acme.say("unanswered", "c2"), desk.hand_off("c3")
    acme.post(f"conversations/{last}/transfer", team_id=bills)
    kept, other = (contact_of(acme, id)["id"] for id in (last, asked))
    acme.post(f"contacts/{kept}/merge", other_id=other)
    assert "unanswered" in desk.browser("bia").get(f"/inbox/{asked}/").text
    with acme.scope():
        assert {*Conversation.objects.filter(status="open").values_list("id", flat=True)} == {
            newer,
            last,
        }
