"""A customer who writes again while their handoff waits for a person."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from inbox.actions import ai
from inbox.models import Conversation, HandoffReason
from tests.inbox.pages import press
from tests.standins.script import ANSWER, HttpError, handoff, reply
from tests.standins.shop import DELIVERY, QUESTION, RETURNS, told

pytest_plugins = ["tests.standins.fixtures"]
PERSON = "I want to talk to a person"


@pytest.fixture
def shop(acme):
    acme.configure(language="en")
    acme.learn(*RETURNS)
    acme.learn(*DELIVERY)
    return acme


def test_they_are_told_once_where_they_stand_and_keep_their_place(shop):
    shop.ask(PERSON, "bia")
    id = shop.ask(PERSON)
    waiting_since = shop.conversation(id)["waiting_since"]
    for text in (QUESTION, "hello??"):
        shop.ask(text)
    (notice,) = told(shop, id)[1:]
    assert "number 2 in line" in notice and shop.conversation(id)["waiting_since"] == waiting_since


def test_a_new_question_is_answered_once_and_the_handoff_still_waits(shop):
    shop.configure(agent_answers_while_waiting=True)
    id = shop.ask(PERSON)
    shop.say("quick question")
    for text in (QUESTION, "do you sell zebras?", "thanks"):
        shop.ask(text)
    answer, notice = told(shop, id)[1:]
    assert "30 days" in answer and "next in line" in notice
    (waiting,) = shop.get("conversations?view=needs-person")["results"]
    assert (waiting["owner"], waiting["handoff"]["reason"]) == ("human", "CUSTOMER_REQUEST")
    shop.post(f"conversations/{id}/hand-back")
    shop.run_agent(id)
    assert "30 days" not in told(shop, id)[-1]


def test_the_ai_stops_for_good_when_a_person_takes_it(stocked, model):
    stocked.configure(agent_answers_while_waiting=True)
    model.script += [handoff()]
    id = stocked.ask(PERSON)
    (member,) = stocked.get("members")["results"]
    model.script += [
        lambda: stocked.patch(f"conversations/{id}", assignee_id=member["id"]) and None
    ]
    stocked.ask(QUESTION)
    stocked.patch(f"conversations/{id}", assignee_id=None)
    stocked.ask(QUESTION)
    assert len(told(stocked, id)) == 1 and len(model.requests) == 2


def test_a_failure_or_a_dead_worker_hands_nothing_off_again(stocked, model):
    stocked.configure(agent_answers_while_waiting=True)
    model.script += [handoff(), HttpError(500), reply("Hello!", []), reply()]
    id = stocked.ask(PERSON)
    stocked.ask(QUESTION)
    stocked.say(QUESTION)
    with stocked.scope():
        lapsed = timezone.now() - timedelta(seconds=1)
        Conversation.objects.update(lease_token="0" * 32, lease_expires_at=lapsed)
    assert stocked.run_agent(id) is None
    for text in ("hi", QUESTION):
        stocked.ask(text)
    assert told(stocked, id)[2:] == [ANSWER] and b"still waiting" in model.requests[-1].content
    assert stocked.conversation(id)["handoff"]["reason"] == "CUSTOMER_REQUEST"


def test_a_rule_that_names_a_person_leaves_nobody_in_silence(shop):
    (member,) = shop.get("members")["results"]
    shop.patch(f"members/{member['id']}", availability="away")
    shop.post("rules", name="Mine", when="handed_off", then={"assignee_id": member["id"]})
    id = shop.ask(PERSON)
    shop.ask("hello??")
    assert "next in line" in told(shop, id)[-1]


def test_an_answer_in_the_queue_settles_its_own_question_and_no_other(shop):
    shop.configure(agent_answers_while_waiting=True)
    id = shop.ask(PERSON)
    shop.ask(QUESTION)
    for step in ("resolve", "reopen"):
        shop.post(f"conversations/{id}/{step}")
    assert shop.conversation(id)["waiting_since"]
    seen = shop.messages(id, "customer")[0]["id"]  # the operator's page has not shown the second
    assert press(shop.browser(), id, "send", text="Hello", seen=seen).status_code < 300
    assert shop.post(f"conversations/{id}/hand-back")["waiting_since"] is None


def test_a_request_for_a_person_outlasts_a_failure_and_its_notices(shop):
    id = shop.say(PERSON)
    with shop.scope(), transaction.atomic():
        failure = ai.Handoff(HandoffReason.AI_ERROR, "")
        ai.hand_off(Conversation.objects.locked().get(id=id), failure, run_id=None)
    shop.ask("hello??")
    shop.post("conversations/hand-back-failed")
    shop.run_agent(id)
    assert shop.conversation(id)["handoff"]["reason"] == "CUSTOMER_REQUEST"


def test_an_answer_in_the_queue_obeys_a_change_of_classifications(stocked, model):
    stocked.configure(agent_answers_while_waiting=True)
    model.script += [handoff()]
    id = stocked.ask(PERSON)
    model.script += [lambda: stocked.configure(agent_classifications=["internal"]) and reply()]
    stocked.ask(QUESTION)
    assert len(told(stocked, id)) == 1
    model.script += [handoff()]
    stocked.run_agent(id)
    assert "next in line" in told(stocked, id)[1]
