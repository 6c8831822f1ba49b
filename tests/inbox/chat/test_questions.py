import re

import pytest

from inbox.models import Activity, Contact, Conversation, Message
from tests.inbox.chat.visitor import Visitor


@pytest.fixture
def handed_off(acme, visitor):
    id = visitor.say("quero falar com uma pessoa")
    assert not visitor.look()["asks_for_contact"]
    acme.run_agent(id)
    return id


@pytest.fixture
def resolved(acme, visitor):
    id = visitor.say()
    acme.post(f"conversations/{id}/resolve")
    return id


def activities(acme, activity):
    with acme.scope():
        return list(Message.objects.filter(activity=activity).values_list("particulars", flat=True))


@pytest.mark.parametrize(
    ("typed", "field", "stored"),
    [
        (" ana@example.com ", "email", "ana@example.com"),
        ("(11) 99999-0000", "phone", "+5511999990000"),
        ("+1 202 555 0123", "phone", "+12025550123"),
    ],
)
def test_a_handoff_asks_once_for_a_way_to_reach_them(
    acme, visitor, handed_off, typed, field, stored
):
    assert visitor.look()["asks_for_contact"]

    for _twice in range(2):
        assert visitor.post("contact", reach=typed, name="Ana\nExemplo").status_code == 200

    contact = acme.conversation(handed_off)["contact"]
    assert (contact[field], contact["name"]) == (stored, "Ana Exemplo")
    assert not visitor.look()["asks_for_contact"]
    assert len(activities(acme, Activity.LEFT_CONTACT)) == 1


def test_what_is_neither_an_e_mail_nor_a_phone_is_refused(visitor, handed_off):
    for typed in ("", "ana@", "a@example.com\nBcc: b@example.com", "123", "ana", "9" * 300):
        response = visitor.post("contact", reach=typed)
        assert (response.status_code, response.json()["error"]["field"]) == (400, "reach")
    assert visitor.look()["asks_for_contact"]


def speaking(visitor, languages):
    visitor.marks["headers"]["Accept-Language"] = languages
    return visitor


def test_a_number_with_no_country_code_is_stored_only_when_its_country_is_plain(
    visitor, handed_off
):
    for languages, typed, shown in [
        ("pt-BR,pt;q=0.9,en-US;q=0.8", "(21) 3456-7890", "+55 21 3456-7890"),
        ("pt", "011 9 8888-7777", "+55 11 98888-7777"),
        ("", "5521987654321", "+55 21 98765-4321"),
        ("en-US", "11988887777", "+55 11 98888-7777"),
        ("pt-BR", "+351 912 345 678", "+351 912 345 678"),
    ]:
        assert speaking(visitor, languages).post("contact", reach=typed).status_code == 200
        assert visitor.look()["reach"] == shown


def test_in_doubt_about_the_country_it_asks_for_the_code(visitor, handed_off):
    for languages, typed, offered in [
        ("en-US", "555-123-4567", []),
        ("pt-BR", "555-123-4567", []),
        ("pt-BR", "(213) 456-7890", []),
        ("en", "5551234567", ["+55 55 5123-4567"]),
        ("en-US,pt-BR;q=0.5", "2134567890", ["+1 213-456-7890", "+55 21 3456-7890"]),
        ("es-AR", "11 2345-6789", ["+54 11 2345-6789", "+55 11 2345-6789"]),
        ("es-419", "55 5123 4567", ["+55 55 5123-4567"]),
        ("pt-PT", "912 345 678", ["+351 912 345 678"]),
    ]:
        response = speaking(visitor, languages).post("contact", reach=typed)
        assert response.status_code == 400, typed
        assert re.findall(r"\+[\d -]+\d", response.json()["error"]["message"]) == offered
    assert visitor.look()["reach"] == ""


def test_a_correction_leaves_nothing_of_the_mistake(acme, visitor, handed_off):
    visitor.post("contact", reach="(11) 99999-0000", name="Ana")

    visitor.post("contact", reach="ana@example.com")

    with acme.scope():
        stored = Contact.objects.values_list("name", "email", "phone").get()
    assert stored == ("Ana", "ana@example.com", "")
    assert visitor.look()["reach"] == "ana@example.com"


def test_with_the_ai_off_it_asks_at_once(acme, visitor):
    acme.configure(agent_mode="off")

    visitor.say()

    assert visitor.look()["asks_for_contact"]


def test_somebody_elses_address_opens_nothing_of_theirs(acme, visitor, handed_off):
    acme.say("segredo pela API", {"external_id": "bia@example.com", "email": "bia@example.com"})
    bia = Visitor()
    bia.say("segredo pelo chat")
    bia.post("contact", reach="bia@example.com")

    assert visitor.post("contact", reach="bia@example.com").status_code == 200

    assert "segredo" not in visitor.reads()
    with acme.scope():
        assert Contact.objects.filter(email="bia@example.com").count() == 3


def test_a_resolved_conversation_is_rated_once(acme, visitor, resolved):
    assert (visitor.look()["is_resolved"], visitor.look()["is_rated"]) == (True, False)

    for rating in (4, 1):
        response = visitor.post("rating", conversation=resolved, rating=rating, comment="Rápido")
        assert response.status_code == 200

    with acme.scope():
        assert Conversation.objects.values_list("rating", "rating_comment").get() == (4, "Rápido")
    assert activities(acme, Activity.RATED) == [{"rating": 4}]
    assert visitor.look()["is_rated"]
    assert acme.conversation(resolved)["status"] == "resolved"


def test_a_reopened_conversation_is_rated_again_once_resolved(acme, visitor, resolved):
    visitor.post("rating", conversation=resolved, rating=1)
    visitor.say("ainda não chegou")
    assert visitor.post("rating", conversation=resolved, rating=5).status_code == 409

    acme.post(f"conversations/{resolved}/resolve")

    assert not visitor.look()["is_rated"]
    assert visitor.post("rating", conversation=resolved, rating=5).status_code == 200
    with acme.scope():
        assert Conversation.objects.get().rating == 5


def test_a_rating_is_from_one_to_five_and_of_their_own_conversation(visitor, resolved):
    stranger = Visitor()
    stranger.say()

    assert stranger.post("rating", conversation=resolved, rating=1).status_code == 404
    for rating in (0, 6, "x", ""):
        assert visitor.post("rating", conversation=resolved, rating=rating).status_code == 400
    assert not visitor.look()["is_rated"]


def test_a_blocked_visitor_looks_unanswered_and_is_asked_nothing(acme, visitor, resolved):
    with acme.scope():
        Contact.objects.update(is_blocked_everywhere=True)
    unanswered = Visitor()
    unanswered.say()

    visitor.say("de novo")

    assert "de novo" in visitor.reads()
    own = {"messages": None, "conversation": None}
    assert visitor.look() | own == unanswered.look() | own
    assert visitor.post("rating", conversation=resolved, rating=1).status_code == 409
