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
