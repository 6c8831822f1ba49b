import json
import re

import pytest
from django.utils import timezone

from agents.replies.claims import claim
from audit.models import Event
from audit.trail import SYSTEM
from inbox.actions import operators
from inbox.chat import feed
from inbox.models import Contact, Conversation
from tenants.access import find_member
from tenants.actions import create_site
from tests.api import RETURNS
from tests.cast import at_once
from tests.inbox.chat.visitor import PNG, Visitor, file

QUESTION = "Em quantos dias posso trocar um produto?"


def reply(acme, id, text="", **fields):
    """As the admin, who unlike a key has a name and an e-mail."""
    with acme.scope():
        operators.post_message(find_member(acme.admin), id, text, **fields)


def file_ids(visitor):
    return [int(id) for id in re.findall(r'data-file="(\d+)"', visitor.reads())]


def test_nothing_is_stored_until_they_write_and_never_their_token(acme, visitor):
    assert visitor.look()["messages"] == []
    assert visitor.post("contact", reach="ana@example.com").status_code == 404
    assert visitor.send("  ").status_code == 400
    with acme.scope():
        assert not Contact.objects.exists()

    id = visitor.say("bom dia")

    conversation = acme.conversation(id)
    assert conversation["channel"] == "chat"
    with acme.scope():
        stored = [conversation, acme.messages(id), list(Event.objects.values_list("data"))]
    assert visitor.token not in json.dumps(stored)
    assert "bom dia" in Visitor(token=visitor.token).reads()
    assert Visitor(token=conversation["contact"]["external_id"]).reads() == ""


@pytest.mark.parametrize("token", ["", "short", "z" * 64])
def test_a_malformed_token_is_refused(visitor, token):
    assert Visitor(token=token).send().status_code == 401


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "x" * 16_001},
        {"text": "\x00"},
        {"client_id": ""},
        {"client_id": "a:b"},
        {"files": [file(content=b"")]},
        {"files": [file() for _ in range(6)]},
    ],
)
def test_a_bad_message_gets_a_reason(visitor, fields):
    response = visitor.send(**fields)

    assert response.status_code == 400
    assert response.json()["error"]["message"]
    assert visitor.look()["conversation"] is None


def test_an_answer_has_a_label_and_the_titles_of_public_sources(acme, visitor):
    document = acme.learn(*RETURNS)
    acme.run_agent(visitor.say(QUESTION))

    answer = visitor.look()["messages"][-1]["html"]
    assert "AI assistant" in answer
    assert f"<span>{RETURNS[0]}</span>" in answer
    assert answer.count("30 dias") == 1  # in the answer, with no passage beside it

    acme.patch(f"documents/{document}", classification="internal")
    assert 'class="sources"' not in visitor.reads()


def test_a_source_that_only_the_agent_may_read_is_not_named(acme, visitor):
    acme.configure(agent_classifications=["public", "internal"])
    acme.learn(*RETURNS, classification="internal")
    id = visitor.say(QUESTION)
    acme.run_agent(id)

    assert acme.messages(id, "ai")[0]["citations"]
    assert 'class="sources"' not in visitor.reads()


@pytest.mark.parametrize(("mode", "is_shown"), [("auto", True), ("draft", False)])
def test_it_says_that_the_ai_is_writing_only_if_that_will_be_sent(acme, visitor, mode, is_shown):
    acme.configure(agent_mode=mode)
    id = visitor.say()
    assert not visitor.look()["ai_is_writing"]

    with acme.scope():
        assert claim(id)

    assert visitor.look()["ai_is_writing"] == is_shown


def test_what_is_for_the_team_never_reaches_them(acme, visitor):
    acme.configure(agent_mode="draft")
    acme.learn(*RETURNS)
    id = visitor.say(QUESTION)
    acme.run_agent(id)
    with acme.scope():
        assert Conversation.objects.get(id=id).has_draft
    assert "30 dias" not in visitor.reads()

    visitor.say("quero falar com uma pessoa")
    acme.run_agent(id)
    summary = acme.conversation(id)["handoff"]["summary"]
    acme.admin.name = acme.admin.email
    acme.admin.save()
    reply(acme, id, "nota secreta", private=True)
    reply(acme, id, "Olá!")

    page = visitor.look()
    assert [m["author"] for m in page["messages"]] == ["customer", "customer", "system", "operator"]
    for secret in ("secreta", summary, acme.admin.email):
        assert secret not in json.dumps(page, ensure_ascii=False)


def test_only_the_teams_markdown_is_markup(acme, visitor):
    text = "**forte** <img src=x> [a](javascript:alert(1))"
    reply(acme, visitor.say(text), text)

    theirs, ours = (message["html"] for message in visitor.look()["messages"])

    assert "**forte** &lt;img src=x&gt;" in theirs
    assert "<strong>forte</strong> &lt;img src=x&gt;" in ours
    assert "<a " not in theirs + ours


def test_sending_twice_makes_one_message(visitor):
    def send():
        return Visitor(token=visitor.token).send(client_id="same", files=[file()])

    responses = at_once(send, send, send)

    assert sorted(response.status_code for response in responses) == [200, 200, 201]
    assert [message["client_id"] for message in visitor.look()["messages"]] == ["same"]
    assert len(file_ids(visitor)) == 1
    # A reloaded page has lost its files, and asks this way whether they had arrived.
    assert visitor.send("", client_id="same").status_code == 200


def test_one_visitors_id_never_meets_anothers(acme, visitor):
    acme.say("pela API", external_id="same")
    other = Visitor()

    visitor.say("primeira", client_id="same")
    other.say("segunda", client_id="same")

    assert len(other.look()["messages"]) == 1
    assert "segunda" in other.reads()


def test_a_token_opens_one_organization_and_one_site_at_a_time(acme, rival, visitor):
    rival.configure(chat_enabled=True)
    with acme.scope():
        create_site(acme.organization, slug="outlet", name="Outlet", actor=SYSTEM)
    outlet = Visitor(site="outlet", token=visitor.token)

    visitor.say("na loja", client_id="same")
    id = outlet.say("no outlet", client_id="same")

    assert acme.conversation(id)["site"] == "outlet"
    assert "na loja" not in outlet.reads()
    assert Visitor("rival", token=visitor.token).reads() == ""


def test_pages_run_both_ways_with_no_gap(visitor, monkeypatch):
    monkeypatch.setattr(feed, "PAGE_SIZE", 2)
    ids = [visitor.send(str(number)).json()["id"] for number in range(5)]

    def page(**cursor):
        found = visitor.look(**cursor)
        return [message["id"] for message in found["messages"]], found["more"]

    assert page() == (ids[3:], True)
    assert page(before=ids[3]) == (ids[1:3], True)
    assert page(before=ids[1]) == (ids[:1], False)
    assert page(after=ids[0]) == (ids[1:3], True)
    assert page(after=ids[2]) == (ids[3:], False)
    assert visitor.get("messages", after="9" * 30).status_code == 400


def test_an_archived_conversation_is_gone(acme, visitor):
    visitor.say()

    with acme.scope():
        Conversation.objects.update(archived_at=timezone.now())

    assert visitor.reads() == ""


def test_files_go_both_ways_and_to_nobody_else(acme, visitor):
    id = visitor.say("", files=[file()])
    reply(acme, id, files=[file("nota.html", b"<script>alert(1)</script>")])
    reply(acme, id, files=[file("interno.png")], private=True)
    stranger = Visitor()
    stranger.say()

    picture, page = file_ids(visitor)

    assert visitor.get(f"files/{picture}").getvalue() == PNG
    download = visitor.get(f"files/{page}")
    assert download["Content-Type"] == "application/octet-stream"
    assert download["Content-Disposition"].startswith("attachment")
    download.close()
    assert visitor.get(f"files/{page + 1}").status_code == 404
    assert stranger.get(f"files/{picture}").status_code == 404
    assert acme.browser().get(f"/chat/acme/files/{picture}/").status_code == 401
