from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from agents.replies.history import chat_of
from inbox.actions.timers import resolve_silent
from inbox.models import Conversation
from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.inbox.whatsapp.number import ANA
from tests.standins.whatsapp import GraphError, Person, status

THANKS = "Agradecemos a sua avaliação. Escreva sempre que precisar."


def resolve(acme, id):
    acme.post(f"conversations/{id}/resolve")
    run_outbox()


def answered(number, person=ANA, text="Qual é o prazo de entrega?"):
    id = number.hear(person.says(text))
    number.reply(id, "Três dias")
    return id


def asked(acme, number, person=ANA):
    acme.configure(ratings_on_channels=True)
    id = answered(number, person)
    resolve(acme, id)
    return id


def requests(meta):
    return [sent for sent in meta.sent if sent["type"] == "interactive"]


def outcome(acme, id):
    shown = acme.conversation(id)
    return shown["status"], shown["rating"]


def person(n):
    return Person(f"55888888000{n}", f"BR.{n}")


def age(acme, id, **duration):
    times = ["resolved_at", "rating_asked_at", "reply_window_ends_at", "updated_at"]
    with acme.scope():
        earlier = {name: F(name) - timedelta(**duration) for name in times}
        Conversation.objects.filter(id=id).update(**earlier)


def test_a_tap_is_the_rating_and_gets_one_thanks(acme, number, meta):
    id = asked(acme, number)
    (request,) = requests(meta)
    assert request["interactive"]["body"]["text"].startswith("Como foi o atendimento?")

    tap = ANA.taps(request, 1)
    for again in tap, tap, ANA.taps(request, 4):
        number.hear(again)
    assert outcome(acme, id) == ("resolved", 4)
    assert meta.texts == ["Três dias", THANKS]
    assert acme.get("reports/channels")["results"][0]["rating"] == 4

    number.hear(ANA.says("E o frete?"))
    with acme.scope():
        conversation = Conversation.objects.get()
        turns = chat_of(conversation, conversation.asked_through).turns
    assert [turn.text for turn in turns][1:] == ["Três dias", "E o frete?"]
    number.reply(id, "Grátis")
    resolve(acme, id)
    assert len(requests(meta)) == 1


def test_a_question_beside_a_rating_is_answered_and_other_numbers_are_ordinary(acme, number, meta):
    id = asked(acme, number)
    number.hear(ANA.says("4, mas cadê o reembolso?"))
    assert outcome(acme, id) == ("open", 4)
    with acme.scope():
        assert Conversation.objects.get().waits_for_the_team  # who had just answered

    id = asked(acme, number, person(1))
    number.hear(person(1).says("2", ago=60))  # written before the request
    assert outcome(acme, id) == ("open", None)
    number.reply(id, "Quantas caixas?")
    resolve(acme, id)
    number.hear(person(1).says("3"))
    assert outcome(acme, id) == ("open", None)
    number.hear(person(1).taps(requests(meta)[-1], 0))
    assert outcome(acme, id) == ("open", 5)

    id = asked(acme, number, person(2))
    number.hear(person(2).says("Obrigada!"))
    number.hear(person(2).says("5"))
    assert acme.conversation(id)["rating"] == 5
    assert THANKS not in meta.texts


def test_days_later_a_tap_still_counts_and_a_number_does_not(acme, number, meta):
    tapped, typed = asked(acme, number), asked(acme, number, person(1))
    for id in tapped, typed:
        age(acme, id, days=2)
    number.hear(ANA.taps(requests(meta)[0], 0))
    newer = number.hear(person(1).says("5"))
    assert [outcome(acme, id) for id in (tapped, typed, newer)] == [
        ("resolved", 5),
        ("resolved", None),
        ("open", None),
    ]
    assert meta.texts[-1] == THANKS


def test_who_is_not_asked(acme, number, meta):
    resolve(acme, answered(number))  # it is off
    acme.configure(ratings_on_channels=True, inbox_auto_resolve_hours=1)
    resolve(acme, number.hear(person(1).says("Ninguém responde?")))
    resolve(acme, answered(number, person(2), "Oi, bom dia"))
    late = answered(number, person(3))
    age(acme, late, hours=25)
    resolve(acme, late)
    blocked = acme.conversation(answered(number, person(4)))
    acme.post(f"contacts/{blocked['contact']['id']}/block")
    run_outbox()
    with acme.scope():
        assert not Conversation.objects.filter(messages__kind="notice").exists()

    silent = answered(number, person(5))
    acme.post(f"conversations/{silent}/hand-back")
    with acme.scope():
        earlier = timezone.now() - timedelta(hours=2)
        Conversation.objects.update(updated_at=earlier, last_message_at=earlier)
    resolve_silent()
    run_outbox()
    assert [sent["to"] for sent in requests(meta)] == [f"+{person(5).wa_id}"]


def test_a_request_that_fails_calls_nobody_and_a_reply_that_fails_stops_it(acme, number, meta):
    id = asked(acme, number)
    number.hear(status(requests(meta)[0], "failed", code=131026))
    assert (outcome(acme, id), number.deliveries(id)) == (("resolved", None), ["sent", "failed"])
    number.hear(ANA.says("2"))
    assert outcome(acme, id) == ("open", None)

    id = number.hear(person(1).says("Qual é o prazo?"))
    meta.script.append(GraphError(131026))
    acme.post(f"conversations/{id}/messages", text="Três dias")
    resolve(acme, id)
    let_pass(acme, seconds=10)
    assert (outcome(acme, id), number.deliveries(id)) == (("open", None), ["failed", "failed"])
    assert len(requests(meta)) == 1
