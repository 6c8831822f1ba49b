from datetime import timedelta

import jwt
import pytest
from django.utils import timezone

from inbox.models import ChatSecret, Contact, Conversation
from tests.forms import Form
from tests.inbox.chat.visitor import Visitor
from tests.inbox.contacts.people import contact_of, refusal, signed_in, token_for, vouched


@pytest.fixture
def secret(acme):
    acme.configure(chat_enabled=True, language="en")
    return acme.post("chat-secret")["secret"]


def test_a_signed_customer_is_the_apis_and_finds_their_thread_anywhere(acme, rival, secret):
    by_api = acme.say("by the API", "42")
    id = signed_in(secret, 42, name="Ana", email="a@x.example", attributes={"plan": "gold"}).say()
    contact = contact_of(acme, id)
    assert contact == contact_of(acme, by_api) and contact["attributes"] == {"plan": "gold"}
    assert vouched(acme, id) == {"external_id": "42", "email": "a@x.example"}
    elsewhere = signed_in(secret, "42", seconds=99)
    assert elsewhere.look()["conversation"] == id and "by the API" not in elsewhere.reads()
    assert signed_in(secret, "43").look()["messages"] == []
    elsewhere.post("contact", reach="victim@x.example")
    assert vouched(acme, id)["email"] == "a@x.example"

    ahead = int(timezone.now().timestamp()) + 60
    assert signed_in(secret, "42", nbf=ahead, iat=ahead).look()["conversation"] == id
    assert refusal(signed_in(secret, "42", nbf=ahead + 3600).send()) == (401, "invalid_token")
    refused = {
        "token_expired": token_for(secret, "42", seconds=-5),
        "wrong_signature": token_for(rival.post("chat-secret")["secret"], "42"),
        "missing_exp": jwt.encode({"sub": "42"}, secret),
        "invalid_sub": token_for(secret, ["42"]),
        "invalid_token": jwt.encode({"sub": "42", "exp": 2**40}, None, "none"),
        "token_too_long": token_for(secret, "42", name="x" * 6000),
    }
    for code, token in refused.items():
        assert refusal(Visitor(token=token).send()) == (401, code)

    admin = acme.browser()
    stale, form = (Form(admin, "/admin/chat-secret/", "form.remove") for _tab in range(2))
    page = form.send().text
    assert form.send().text == page and stale.send().status_code == 302
    new = page.split('id="secret" value="')[1].split('"')[0]
    assert refusal(elsewhere.get("messages")) == (401, "wrong_signature")
    assert signed_in(new, "42").look()["conversation"] == id
    with acme.scope():
        assert new not in ChatSecret.objects.get().sealed_secret + str(acme.get("chat-secret"))
    assert (
        acme.with_key("admin", sites=["default"]).request("POST", "chat-secret").status_code == 403
    )
    acme.ok("DELETE", "chat-secret")
    assert acme.get("chat-secret") == {"created_at": None}
    assert refusal(signed_in(new, "42").get("messages")) == (401, "no_chat_secret")


def test_only_what_was_just_written_follows_a_visitor_who_signs_in(acme, secret):
    ana, now, long_ago = signed_in(secret), Visitor(), Visitor()
    assert ana.post("sign-in", anonymous=now.token).status_code == 200
    with acme.scope():
        assert not Contact.objects.exists()
    acme.post(f"conversations/{ana.say('on my phone')}/messages", text="a person here")
    old, id = long_ago.say("someone else"), now.say("where is my order?")
    now.post("contact", reach="victim@x.example")
    with acme.scope():
        Conversation.objects.filter(id=old).update(last_message_at=timezone.now() - timedelta(2))
    for token in (now.token, now.token, long_ago.token):
        assert ana.post("sign-in", anonymous=token).status_code == 200

    assert ana.say("signed in now") == id and acme.conversation(id)["owner"] == "human"
    assert all(words in ana.reads() for words in ("on my phone", "where is my order?"))
    assert "someone else" not in ana.reads() and now.look()["messages"] == []
    assert vouched(acme, id) == {"external_id": "c1"}
    assert [each["text"] for each in acme.messages(id)].count("The customer signed in") == 1
    assert refusal(long_ago.post("sign-in", anonymous=now.token)) == (401, "no_token")
