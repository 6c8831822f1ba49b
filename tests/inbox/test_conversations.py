from urllib.parse import quote

import pytest


def ids(page):
    return [row["id"] for row in page["results"]]


def test_a_client_key_reads_no_note_and_no_summary(acme):
    id = acme.ask("me passa pra uma pessoa")
    acme.post(f"conversations/{id}/messages", text="cliente difícil", private=True)
    client = acme.with_key("client")
    assert [each["author"] for each in client.messages(id)] == ["customer", "system"]
    assert client.conversation(id)["handoff"] == {"reason": "CUSTOMER_REQUEST", "summary": None}
    assert acme.conversation(id)["handoff"]["summary"]


def test_a_key_sees_only_its_sites(acme):
    acme.post("sites", slug="north")
    elsewhere = acme.say("oi")
    north = acme.with_key("operator", sites=["north"])
    own = north.say("oi")
    assert ids(north.get("conversations")) == [own] != [elsewhere]
    for method, action in [("GET", ""), ("GET", "/messages"), ("POST", "/resolve")]:
        assert north.request(method, f"conversations/{elsewhere}{action}").status_code == 404


def test_a_note_leaves_the_ai_in_charge_and_a_reply_does_not(acme):
    id = acme.say("oi")
    for private, owner in [(True, "ai"), (False, "human")]:
        acme.post(f"conversations/{id}/messages", text="olá", private=private)
        assert acme.conversation(id)["owner"] == owner


def test_a_reply_sent_twice_is_one_message(acme):
    path, body = f"conversations/{acme.say('oi')}/messages", {"text": "olá", "external_id": "r1"}
    first, second = (acme.request("POST", path, body) for _ in range(2))
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json()


def test_lists_are_paged_and_filtered(acme):
    first, second, third = (acme.say("oi", contact) for contact in ("ana", "bia", "caio"))
    page = acme.get("conversations?limit=2")
    rest = acme.get(page["next"].partition("/api/v1/")[2])
    assert (ids(page), ids(rest), rest["next"]) == ([third, second], [first], None)

    contact_id = acme.conversation(second)["contact"]["id"]
    for contact in ("bia", contact_id):
        assert ids(acme.get(f"conversations?contact={contact}")) == [second]
    changed = acme.patch(f"conversations/{first}", priority="high")["updated_at"]
    assert ids(acme.get(f"conversations?updated_since={quote(changed)}")) == [first]

    acme.say("de novo")
    opening, again = acme.messages(first)
    assert ids(acme.get(f"conversations/{first}/messages?after={opening['id']}")) == [again["id"]]


@pytest.mark.parametrize(
    "path",
    [
        "conversations?limit=0",
        "conversations?cursor=x",
        "conversations?contact=%00",
        "conversations?updated_since=ontem",
        f"conversations/{10**30}",
        "nowhere",
    ],
)
def test_a_bad_address_gets_an_error_in_the_usual_shape(acme, path):
    response = acme.request("GET", path)
    assert response.status_code in (400, 404)
    assert set(response.json()["error"]) == {"code", "message", "field"}
