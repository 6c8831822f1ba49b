from unittest.mock import patch

import pytest

from tests.agents.tools.worker import decide, run_actions, statuses
from tests.cast import at_once
from tests.standins.script import DROP, HttpError
from tests.standins.shop import told


@pytest.fixture
def asked(acme, store):
    acme.tool = store.add_cancel(acme, approval=True)
    return acme.ask("quero cancelar o pedido 48213")


def test_it_runs_once_however_often_it_is_approved_and_the_customer_is_told(acme, store, asked):
    conversation = acme.conversation(asked)
    action = conversation["pending_action"]
    assert (action["tool"], action["arguments"]) == ("cancel_order", {"order": "48213"})
    assert conversation["handoff"]["reason"] == "NEEDS_ACTION" and not store.requests
    assert acme.with_key("client").conversation(asked)["pending_action"] is None
    clicks = at_once(*[lambda: decide(acme, asked, "approve", action["id"])] * 3)
    at_once(*[lambda: run_actions(acme)] * 3)
    assert {click.status_code for click in clicks} == {200}
    assert decide(acme, asked, "approve", action["id"]).status_code == 200
    assert decide(acme, asked, "reject", action["id"]).status_code == 409
    run_actions(acme, minutes_later=5)
    assert store.cancelled == [("ana", "48213")]
    assert told(acme, asked)[1:] == ["O pedido 48213 foi cancelado."]
    after = acme.conversation(asked)
    assert (after["pending_action"], after["waiting_since"]) == (None, None)
    assert acme.run_agent(acme.post(f"conversations/{asked}/hand-back")["id"]) is None


def test_a_rejection_is_told_and_the_customer_still_waits_for_a_person(acme, store, asked):
    action_id = acme.conversation(asked)["pending_action"]["id"]
    assert [decide(acme, asked, "reject", action_id).status_code for _ in "12"] == [200, 200]
    assert decide(acme, asked, "approve", action_id).status_code == 409
    run_actions(acme)
    assert len(told(acme, asked)) == 2 and acme.conversation(asked)["waiting_since"]
    assert not store.requests and statuses(acme, asked) == ["rejected"]


@pytest.mark.parametrize("move", ["resolve", "hand-back"])
def test_it_lapses_when_the_conversation_moves_on(acme, store, asked, move):
    action_id = acme.conversation(asked)["pending_action"]["id"]
    acme.post(f"conversations/{asked}/{move}")
    acme.run_agent(asked)
    assert decide(acme, asked, "approve", action_id).json()["error"]["code"] == "stale_action"
    assert acme.conversation(asked)["pending_action"] is None and not store.requests


def test_the_page_refuses_an_approval_that_has_not_seen_the_last_message(acme, store, asked):
    seen, operator = acme.messages(asked)[-1]["id"], acme.browser("operator")
    url = f"/inbox/{asked}/actions/{acme.conversation(asked)['pending_action']['id']}/approve/"
    assert url in operator.get(f"/inbox/{asked}/").text
    acme.say("não, deixa, não cancela")
    assert operator.post(url, {"seen": seen}).status_code == 409
    acme.patch(f"tools/{acme.tool['id']}", is_active=False)
    assert decide(acme, asked, "approve").json()["error"]["code"] == "tool_off"


@pytest.mark.parametrize(
    ("fault", "status"),
    [(HttpError(409), "failed"), (HttpError(502), "unknown"), (DROP, "unknown")],
)
def test_a_write_that_goes_wrong_is_not_repeated_and_calls_a_person(
    acme, store, asked, fault, status
):
    store.script = [fault]
    decide(acme, asked, "approve")
    acme.post(f"conversations/{asked}/resolve")
    run_actions(acme)
    run_actions(acme, minutes_later=5)
    assert len(store.requests) == 1 and statuses(acme, asked) == [status]
    assert "cancelado" not in told(acme, asked)[1] and acme.conversation(asked)["waiting_since"]
    assert any(message["kind"] == "alert" for message in acme.messages(asked))


@pytest.mark.parametrize(
    ("dies_in", "status", "words"),
    [("ledger.end", "unknown", "confirmar"), ("approvals.tell", "done", "foi cancelado")],
)
def test_a_worker_that_dies_leaves_it_done_once_and_told_once(
    acme, store, asked, dies_in, status, words
):
    decide(acme, asked, "approve")
    with patch(f"agents.tools.{dies_in}", side_effect=SystemExit), pytest.raises(SystemExit):
        run_actions(acme)
    for minutes in (0, 1, 1):
        run_actions(acme, minutes_later=minutes)
    (last,) = told(acme, asked)[1:]
    assert words in last and len(store.cancelled) == 1 and statuses(acme, asked) == [status]


def test_another_question_in_the_burst_goes_on_waiting_for_a_person(acme, store):
    store.add_cancel(acme, approval=True)
    acme.say("quero cancelar o pedido 48213")
    id = acme.ask("e qual o prazo de entrega para capitais?")
    decide(acme, id, "approve")
    run_actions(acme)
    assert "foi cancelado" in told(acme, id)[-1] and acme.conversation(id)["waiting_since"]
