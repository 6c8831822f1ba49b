"""One answer per burst, never over an operator, and a person when the AI cannot."""

from datetime import timedelta

import pytest
from django.utils import timezone

from agents import tasks
from agents.models import Outcome, Run
from agents.replies import claims, failures, loop
from agents.replies.claims import claim
from agents.replies.queue import next_replies
from audit.models import Event
from audit.trail import SYSTEM
from inbox.actions import state
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.models import Conversation
from tenants.models import Site
from tests.api import DELIVERY, RETURNS, eventually


@pytest.fixture
def shop(acme):
    acme.returns, acme.delivery = acme.learn(*RETURNS), acme.learn(*DELIVERY)
    return acme


@pytest.fixture
def meanwhile(monkeypatch):
    """Each function put in this list happens during one attempt, once the model has decided."""
    events, decide = [], loop.decide

    def decide_and_dawdle(*arguments):
        decision = decide(*arguments)
        if events:
            events.pop(0)()
        return decision

    monkeypatch.setattr(loop, "decide", decide_and_dawdle)
    monkeypatch.setattr(failures, "RETRY_DELAY_SECONDS", 0)
    return events


def cited(message):
    return [citation["document_id"] for citation in message["citations"]]


def explode():
    raise ConnectionResetError("key=hunter2")


def test_a_question_gets_a_quote_its_source_and_a_stored_run(shop):
    (reply,) = shop.messages(shop.ask("quero trocar um produto"), "ai")
    assert "30 dias" in reply["text"] and cited(reply) == [shop.returns]
    assert "30 dias" in reply["citations"][0]["snippet"]
    with shop.scope():
        run = Run.objects.get()
    assert [step["kind"] for step in run.steps] == ["search", "model"]
    assert run.duration_ms >= sum(step["ms"] for step in run.steps) - 2 > 0


def test_nothing_is_said_before_the_silence_ends(shop):
    shop.configure(inbox_debounce_ms=60_000)
    assert shop.run_agent(shop.say("quero trocar um produto")) is None


def test_a_greeting_gets_a_greeting(shop):
    (reply,) = shop.messages(shop.ask("bom dia!"), "ai")
    assert reply["text"].startswith("Olá") and cited(reply) == []


def test_a_denied_frustration_is_a_question(shop):
    id = shop.ask("não estou frustrado, só quero saber o prazo de entrega")
    assert cited(shop.messages(id, "ai")[0]) == [shop.delivery]


@pytest.mark.parametrize(
    ("text", "reason", "notice"),
    [
        ("me passa pra uma pessoa", "CUSTOMER_REQUEST", "pessoa"),
        ("can I talk to a real human please", "CUSTOMER_REQUEST", "person"),
        ("qual é a capital da Mongólia?", "NO_ANSWER", "pessoa"),
    ],
)
def test_a_handoff_tells_the_customer_once_and_silences_the_ai(shop, text, reason, notice):
    id = shop.ask(text)
    for _ in range(2):  # the first time, they are told their place in line
        shop.ask("qual o prazo de entrega?")
    conversation = shop.conversation(id)
    assert (conversation["owner"], conversation["handoff"]["reason"]) == ("human", reason)
    public = shop.with_key("client").messages(id)
    assert [message["author"] for message in public] == [*["customer", "system"] * 2, "customer"]
    assert notice in public[1]["text"]


def test_hand_back_answers_what_is_pending(shop):
    id = shop.ask("me passa pra uma pessoa")
    shop.say("qual o prazo de entrega?")
    assert shop.post(f"conversations/{id}/hand-back")["handoff"] is None
    assert shop.run_agent(id) == Outcome.REPLIED
    assert cited(shop.messages(id, "ai")[0]) == [shop.delivery]


def test_a_message_during_the_run_gives_one_reply_covering_both(shop, meanwhile):
    meanwhile.append(lambda: shop.say("e qual é o prazo de entrega?"))
    id = shop.say("como faço para trocar um produto?")
    assert [shop.run_agent(id) for _ in range(3)] == [Outcome.SUPERSEDED, Outcome.REPLIED, None]
    (reply,) = shop.messages(id, "ai")
    assert set(cited(reply)) == {shop.returns, shop.delivery}


def test_past_the_longest_wait_it_answers_anyway_and_then_the_rest(shop, meanwhile):
    shop.configure(inbox_debounce_max_ms=0)
    meanwhile.append(lambda: shop.say("qual é o prazo de entrega?"))
    id = shop.ask("como faço para trocar um produto?")
    shop.run_agent(id)
    assert [cited(reply) for reply in shop.messages(id, "ai")] == [[shop.returns], [shop.delivery]]


@pytest.mark.parametrize("then", [[], ["hand-back"], ["resolve"]])
def test_it_never_speaks_over_an_operator(shop, meanwhile, then):
    id = shop.say("quero trocar um produto")

    def operator_steps_in():
        shop.post(f"conversations/{id}/messages", text="Deixa comigo.")
        for action in then:
            shop.post(f"conversations/{id}/{action}")

    meanwhile.append(operator_steps_in)
    assert [shop.run_agent(id), shop.run_agent(id)] == [Outcome.SUPERSEDED, None]
    assert shop.messages(id, "ai") == []


def test_a_document_reclassified_during_the_run_is_not_quoted(shop, meanwhile):
    meanwhile.append(lambda: shop.patch(f"documents/{shop.returns}", classification="internal"))
    id = shop.ask("quero trocar um produto")
    assert shop.run_agent(id) == Outcome.HANDED_OFF
    assert "30 dias" not in str(shop.messages(id))


def test_one_failure_is_retried(shop, meanwhile):
    meanwhile.append(explode)
    id = shop.say("quero trocar um produto")
    assert [shop.run_agent(id) for _ in range(3)] == [Outcome.FAILED, Outcome.REPLIED, None]
    assert [message["author"] for message in shop.messages(id)] == ["customer", "ai"]


def test_a_second_failure_calls_a_person(shop, meanwhile):
    meanwhile += [explode] * 3
    id = shop.say("quero trocar um produto")
    assert [shop.run_agent(id) for _ in range(3)] == [Outcome.FAILED, Outcome.FAILED, None]
    conversation = shop.conversation(id)
    assert (conversation["priority"], conversation["handoff"]["reason"]) == ("high", "AI_ERROR")
    assert "ConnectionResetError" in conversation["handoff"]["summary"]
    notice, alert = shop.messages(id, "system")
    assert (notice["private"], alert["private"], alert["kind"]) == (False, True, "alert")
    assert "hunter2" not in str([conversation, alert])


@pytest.mark.parametrize(("deaths", "owner"), [(1, "ai"), (2, "human")])
def test_a_dead_workers_lease_lapses_and_counts_as_a_failure(shop, deaths, owner):
    id = shop.say("quero trocar um produto")
    with shop.scope():
        for _ in range(deaths):
            assert claim(id) and not claim(id)
            assert next_replies(timezone.now()) == {}
            Conversation.objects.update(lease_expires_at=timezone.now() - timedelta(seconds=1))
    assert next_replies(timezone.now()) == {shop.organization.pk: [id]}
    shop.run_agent(id)
    assert shop.conversation(id)["owner"] == owner
    assert len(shop.messages(id, "ai")) == 2 - deaths


def test_a_distant_reply_gets_its_hint_from_the_sweep_when_it_draws_near(acme, monkeypatch):
    sent = []
    for sender in (state, tasks):
        monkeypatch.setattr(sender, "enqueue", lambda *task, at: sent.append((task[2], at)))
    acme.configure(inbox_debounce_ms=60_000)
    id = acme.say("oi")
    tasks.sweep_replies()
    assert not sent
    with acme.scope():
        due = timezone.now().replace(microsecond=0) + timedelta(seconds=5)
        Conversation.objects.update(reply_due_at=due, last_asked_at=due - timedelta(minutes=1))
    tasks.sweep_replies()
    assert sent == [(id, due - state.HEAD_START)]


def test_a_request_for_a_person_survives_an_outage(shop, meanwhile):
    meanwhile += [explode] * 2
    id = shop.ask("me passa pra uma pessoa")
    shop.run_agent(id)
    assert shop.post("conversations/hand-back-failed") == {"count": 1}
    shop.run_agent(id)
    assert shop.conversation(id)["handoff"]["reason"] == "CUSTOMER_REQUEST"
    shop.say("alô?", priority="low")
    assert shop.conversation(id)["priority"] == "high"


def test_a_draft_always_covers_the_newest_message(shop, meanwhile):
    shop.configure(agent_mode="draft", inbox_debounce_max_ms=0)
    meanwhile.append(lambda: shop.say("e qual é o prazo de entrega?"))
    id = shop.say("como faço para trocar um produto?")
    assert [shop.run_agent(id), shop.run_agent(id)] == [Outcome.SUPERSEDED, Outcome.DRAFTED]
    assert "5 dias" in shop.conversation(id)["draft"]["text"]


def test_a_message_with_no_text_gets_a_request_for_text(shop):
    with shop.scope():
        shop.organization.refresh_from_db()
        voice_note = Incoming(Sender("api", "ana"), text="")
        message, _ = receive_message(
            shop.organization, Site.objects.get(), voice_note, actor=SYSTEM
        )
    shop.run_agent(message.conversation_id)
    (reply,) = shop.messages(message.conversation_id, "ai")
    assert "texto" in reply["text"]


@pytest.mark.parametrize(("seconds_late", "reranks"), [(30, True), (400, False)])
def test_reranking_is_given_up_under_backlog(shop, seconds_late, reranks):
    id = shop.say("quero trocar um produto")
    with shop.scope():
        Conversation.objects.update(reply_due_at=timezone.now() - timedelta(seconds=seconds_late))
        assert shop.run_agent(id) == Outcome.REPLIED
        assert bool(Run.objects.get().steps[0]["reranked"]) == reranks


def test_a_long_attempt_holds_a_short_lease_and_renews_it(shop, meanwhile, monkeypatch):
    monkeypatch.setattr(claims, "RENEWAL_SECONDS", 0.05)
    shop.configure(agent_timeout_ms=300_000)

    def watch_the_lease():
        first = Conversation.objects.get().lease_expires_at
        assert first <= timezone.now() + timedelta(seconds=40)
        eventually(lambda: Conversation.objects.get().lease_expires_at > first, 10)

    meanwhile.append(watch_the_lease)
    assert shop.run_agent(shop.say("quero trocar um produto")) == Outcome.REPLIED


def test_a_run_has_the_id_of_the_request_that_asked_whatever_starts_it(shop):
    id = shop.say("oi")
    shop.say("quero trocar um produto")
    shop.say("qual o prazo de entrega?", "bia")
    shop.run_agent(id)
    with shop.scope():
        _first, last, _other = Event.objects.filter(action="message.received").order_by("id")
        assert last.request_id and Run.objects.get().request_id == last.request_id
