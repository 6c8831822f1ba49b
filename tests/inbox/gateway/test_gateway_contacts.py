import json
from functools import partial

from django.test import Client

from inbox.models import GatewayAlias, GatewayContact
from tests.cast import at_once
from tests.inbox.gateway.caller import ANA, Caller

SHORT, LID = "551188887777", "204400112233445@lid"


def test_both_spellings_of_a_number_are_one_person_who_is_answered_at_the_latest(gateway, hook):
    chats = at_once(gateway.chat, gateway.chat)
    assert set(chats) == {gateway.chat(SHORT)}
    (found,) = gateway.find(ANA, SHORT)
    assert found["contact_inboxes"][0]["inbox"]["id"] == gateway.inbox["id"]
    gateway.ok(
        "POST", "actions/contact_merge", base_contact_id=found["id"], mergee_contact_id=found["id"]
    )
    gateway.reply(chats[0])
    assert hook.sent == [(f"{SHORT}@s.whatsapp.net", "We are on it")]


def test_a_lid_becomes_the_person_with_its_number_once_the_gateway_learns_it(acme, gateway, hook):
    by_number = gateway.chat()
    by_lid = gateway.chat(LID.removesuffix("@lid"), identifier=LID)
    assert acme.conversation(by_lid)["contact"]["phone"] == ""
    gateway.post(by_number, "One")
    gateway.post(by_lid, "Two")
    known = gateway.find(ANA)[0]["id"]
    gateway.ok("PUT", f"contacts/{known}", identifier=LID, phone_number=f"+{ANA}")
    assert {acme.conversation(each)["contact"]["id"] for each in (by_number, by_lid)} == {known}
    (chat,) = {gateway.post(each, "Three")["conversation_id"] for each in (by_number, by_lid)}
    assert [each["id"] for each in gateway.find(LID, key="identifier")] == [known]
    gateway.reply(chat)
    assert hook.sent == [(LID, "We are on it")]


def test_wahas_own_order_with_a_lid_that_gains_its_number(acme, gateway, hook):
    definitions = "custom_attribute_definitions"
    made = gateway.ok("POST", definitions, attribute_key="waha_whatsapp_lid", attribute_model=1)
    gateway.ok("PATCH", f"{definitions}/{made['id']}", attribute_display_name="LID")
    assert gateway.ok("GET", f"{definitions}?attribute_model=0") == []
    assert (
        gateway.ok("GET", f"{definitions}?attribute_model=1")[0]["attribute_display_name"] == "LID"
    )
    earlier = acme.say("By the API", {"external_id": "c-1", "phone": "+55 11 98888-7777"})
    body = {"identifier": LID, "name": LID, "custom_attributes": {"waha_whatsapp_lid": LID}}
    contact = Client().post(gateway.public, body, "application/json").json()
    chat = Client().post(f"{gateway.public}/{contact['source_id']}/conversations").json()["id"]
    attributes = {"waha_whatsapp_jid": f"{ANA}@c.us", "waha_whatsapp_chat_id": LID}
    gateway.ok("PUT", f"contacts/{contact['id']}", custom_attributes=attributes)
    # WAHA goes on using the id that it had.
    gateway.ok("PUT", f"contacts/{contact['id']}", phone_number=f"+{ANA}")
    assert gateway.ok("GET", f"contacts/{contact['id']}/conversations")["payload"][0]["id"] == chat
    assert acme.conversation(chat)["contact"]["id"] == acme.conversation(earlier)["contact"]["id"]
    assert len(gateway.find(f"{ANA}@c.us", key="waha_whatsapp_jid")) == 1
    gateway.reply(chat)
    assert (
        hook.events[0]["conversation"]["meta"]["sender"]["custom_attributes"].items()
        >= attributes.items()
    )


def test_a_group_is_found_by_its_identifier(gateway):
    group = "120363025246125486@g.us"
    id = gateway.contact(phone_number=None, identifier=group)
    (found,) = gateway.ok("GET", f"contacts/search?q={group}")["payload"]
    assert (found["id"], found["identifier"]) == (id, group)


def test_each_number_of_the_shop_has_its_own_conversation_and_sends_its_own_replies(
    acme, gateway, hook
):
    other = Caller(acme, f"{hook.url}/second", "Sales")
    chat = gateway.chat()
    ids = {"contact_id": other.find(ANA)[0]["id"], "inbox_id": other.inbox["id"]}
    second = other.ok("POST", "conversations", **ids)["id"]
    for each in chat, second:
        gateway.reply(each)
    assert [request.path for request in hook.requests] == ["/", "/second"]


def test_a_key_reaches_only_gateway_conversations_of_its_sites(acme, rival, gateway, hook):
    acme.post("sites", slug="outlet")
    chat, by_api = gateway.chat(custom_attributes={"plan": "secret"}), acme.say("Hi")
    contact, message = gateway.contact(), gateway.post(chat, "Hi")["id"]
    for outsider in Caller(acme, hook.url, "Outlet", sites=["outlet"]), Caller(rival, hook.url):
        assert [each["id"] for each in outsider.ok("GET", "inboxes")["payload"]] == [
            outsider.inbox["id"]
        ]
        assert outsider.find(ANA) == []
        for method, path in [
            ("GET", f"conversations/{chat}"),
            ("POST", f"conversations/{chat}/messages"),
            ("POST", f"conversations/{chat}/toggle_status"),
            ("DELETE", f"conversations/{chat}/messages/{message}"),
            ("GET", f"contacts/{contact}"),
            ("PUT", f"contacts/{contact}"),
            ("GET", f"contacts/{contact}/conversations"),
        ]:
            assert outsider.call(method, path, content="Hi").status_code == 404, path
        theirs = outsider.contact(name="")
        assert outsider.ok("GET", f"contacts/{theirs}/conversations")["payload"] == []
        assert "secret" not in str(outsider.ok("GET", f"contacts/{theirs}"))
    assert gateway.call("GET", f"conversations/{by_api}").status_code == 404
    assert (
        gateway.client.get(f"/api/v1/accounts/{rival.organization.pk}/inboxes").status_code == 404
    )


def test_one_sites_gateway_cannot_make_two_numbers_one_person(acme, gateway, hook):
    acme.post("sites", slug="outlet")
    outlet, bia = Caller(acme, hook.url, "Outlet", sites=["outlet"]), "5521977776666"
    pair = {"base_contact_id": outlet.contact(), "mergee_contact_id": outlet.contact(bia)}
    assert outlet.call("POST", "actions/contact_merge", **pair).status_code == 409
    outlet.ok("PUT", f"contacts/{pair['base_contact_id']}", phone_number=f"+{bia}", identifier=bia)
    assert gateway.chat() != gateway.chat(bia)
    gateway.ok("POST", "actions/contact_merge", **pair)
    assert [each["id"] for each in gateway.find(bia)] == [pair["base_contact_id"]]


def test_only_a_gateways_key_opens_the_routes_in_any_of_its_headers(acme, gateway):
    url = f"{gateway.base}/inboxes"
    for headers, status in [
        ({"Api-Access-Token": gateway.key}, 200),
        ({"Authorization": f"Bearer {gateway.key}"}, 200),
        ({"Api-Access-Token": acme.key}, 403),
        ({"Api-Access-Token": "wrong"}, 401),
        ({}, 401),
    ]:
        assert Client().get(url, headers=headers).status_code == status
    assert Client().post("/public/api/v1/inboxes/unknown/contacts").status_code == 404


def test_the_underscore_header_survives_the_running_server(live):
    made = live.tenant("en").post("keys", name="Evolution", role="gateway")
    url = f"/api/v1/accounts/{made['account_id']}/inboxes"
    assert live.http.get(url, headers={"api_access_token": made["key"]}).json() == {"payload": []}


def test_export_and_erasure_reach_what_the_gateway_said_of_them(acme, gateway):
    gateway.post(gateway.chat(custom_attributes={"plan": "gold"}), "Hi")
    contact = gateway.contact()
    exported = json.loads(acme.request("GET", f"contacts/{contact}/export").getvalue())
    assert exported["in_gateways"][0]["custom_attributes"] == {"plan": "gold"}
    acme.ok("DELETE", f"contacts/{contact}")
    with acme.scope():
        assert not GatewayContact.objects.exists() and not GatewayAlias.objects.exists()


def test_the_admins_pages_give_the_values_to_paste(acme, admin, gateway):
    account_id = f">{acme.organization.pk}</code>"
    guide = admin.get("/admin/inbox/channelaccount/add/?kind=gateway").text
    assert (
        "http://testserver</code>" in guide and account_id in guide and "Import Messages" in guide
    )
    form = {"name": "Evolution", "role": "gateway", "every_site": "on"}
    assert account_id in admin.post("/admin/tenants/apikey/add/", form).text
    page = admin.get(f"/admin/inbox/channelaccount/{gateway.inbox['id']}/change/").text
    assert gateway.inbox["inbox_identifier"] in page and "Last heard from the gateway" in page
    site = acme.get("sites")["results"][0]["id"]
    form = {"name": "WAHA", "site": site, "gateway_url": "waha:3000"}
    assert "Give an http" in admin.post("/admin/inbox/channelaccount/add/?kind=gateway", form).text
    admin.post("/admin/inbox/channelaccount/add/?kind=gateway", form | {"gateway_url": ""})
    assert [each["name"] for each in gateway.ok("GET", "inboxes")["payload"]] == ["Shop", "WAHA"]


def test_a_lid_cannot_be_the_bridge_between_two_numbers(acme, gateway, hook):
    acme.post("sites", slug="outlet")
    one, two = (Caller(acme, hook.url, name, sites=["outlet"]) for name in ("One", "Two"))
    bia, bridge = "5521977776666", one.contact(phone_number=None, identifier=LID)
    for number, status in (ANA, 200), (bia, 409):
        pair = {"base_contact_id": bridge, "mergee_contact_id": two.contact(number)}
        assert one.call("POST", "actions/contact_merge", **pair).status_code == status
    one.ok("PUT", f"contacts/{bridge}", phone_number=f"+{bia}")
    assert gateway.chat() != gateway.chat(bia)


def test_a_merge_keeps_the_person_who_had_them_and_loses_no_racing_message(acme, gateway):
    for round in range(5):
        number, lid = f"55119888800{round}0", f"20440011223344{round}@lid"
        by_lid, by_number = gateway.chat(phone_number=None, identifier=lid), gateway.chat(number)
        gateway.post(by_number, "Taken", "outgoing")
        merge = partial(gateway.ok, "PUT", f"contacts/{gateway.contact(number)}", identifier=lid)
        at_once(merge, partial(gateway.post, by_lid, "Racing", ["incoming", "outgoing"][round % 2]))
        current = gateway.post(by_number, "Next")["conversation_id"]
        assert acme.conversation(current)["owner"] == "human"
        assert "Racing" in gateway.texts(by_lid, None) + gateway.texts(by_number, None)


def test_another_sites_key_cannot_revive_a_disconnected_inbox(acme, gateway, hook):
    acme.post("sites", slug="outlet")
    outlet = Caller(acme, hook.url, "Outlet", sites=["outlet"])
    acme.ok("DELETE", f"channels/{gateway.inbox['id']}")
    assert outlet.call("POST", "inboxes", name="Shop").status_code == 409
    assert gateway.ok("POST", "inboxes", name="Shop")["id"] == gateway.inbox["id"]


def test_someone_who_was_imported_finds_their_history(acme, gateway):
    acme.post("contacts/import", text="Nome;WhatsApp;Plano\nAna Souza;+55 11 8888-7777;ouro")
    contact = acme.conversation(gateway.chat())["contact"]
    assert (contact["name"], list(contact["attributes"].values())) == ("Ana Souza", ["ouro"])
