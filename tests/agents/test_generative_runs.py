"""What a run with a generative model records and shows, in a conversation and in /rag/query."""

from decimal import Decimal

import pytest

from tests.standins.script import ANSWER, HttpError, handoff, search
from tests.standins.shop import DELIVERY, QUESTION, RETURNS, runs

pytest_plugins = ["tests.standins.fixtures"]
every = pytest.mark.parametrize("provider", ["gemini", "openai", "responses"])


@every
def test_a_run_keeps_its_tokens_cost_and_model_version(stocked, model, settings):
    settings.MODEL_PRICES = {model.model: [2, 10]}
    model.script += [search("delivery time")]
    stocked.ask(QUESTION)
    (run,) = runs(stocked)
    assert (run.input_tokens, run.output_tokens, run.cost_usd) == (2000, 200, Decimal("0.006"))
    assert (run.model, run.model_version) == (model.model, model.model_version)
    trace = stocked.browser().get(f"/inbox/runs/{run.pk}/").text
    for shown in (model.model_version, "2000", "006000", "search_knowledge", DELIVERY[1]):
        assert shown in trace


@every
def test_the_cost_is_empty_without_usage_or_a_known_price(desk, model):
    desk.ask(QUESTION)
    model.reports_usage = False
    desk.ask(QUESTION)
    model.reports_usage, model.model_version = True, "home-made"
    desk.configure(agent_model=f"{model.model.partition(':')[0]}:home-made")
    desk.ask(QUESTION)
    known, *unknown = runs(desk)
    assert 0 < known.cost_usd < Decimal("0.01")
    assert [(run.outcome, run.cost_usd) for run in unknown] == [("replied", None)] * 2


def test_a_trace_hides_passages_outside_the_viewers_classifications(desk, model, rival):
    desk.configure(agent_classifications=["public", "internal"])
    desk.learn(*RETURNS, classification="internal")
    desk.learn(*DELIVERY)
    model.script += [search("delivery time of the parcel")]
    desk.ask(QUESTION)
    url = f"/inbox/runs/{runs(desk)[0].pk}/"
    assert "within 30 days" in desk.browser().get(url).text
    trace = desk.browser("operator").get(url).text
    assert DELIVERY[1] in trace and "within 30 days" not in trace and "parcel" not in trace
    assert rival.browser().get(url).status_code == 404


@every
def test_a_query_is_answered_from_its_own_results(stocked, model):
    result = stocked.query(QUESTION)
    assert result["answer"] == ANSWER and result["context"] in model.chats[0][-1][1]
    assert [(run.conversation_id, run.input_tokens) for run in runs(stocked)] == [(None, 1000)]
    assert stocked.query(QUESTION, answer=False)["answer"] is None
    assert stocked.query("zebras on the moon")["answer"] is None
    assert len(model.requests) == 1
    model.script += [handoff("NO_ANSWER")]
    assert stocked.query(QUESTION)["answer"] is None
    assert stocked.get("conversations")["results"] == []


@every
def test_a_query_has_the_same_single_retry(stocked, model):
    model.script += [HttpError(500)] * 3
    failed = stocked.request("POST", "rag/query", {"question": QUESTION})
    assert (failed.status_code, failed.json()["error"]["code"]) == (503, "ai_error")
    assert len(model.requests) == 2 and model.key not in failed.text
    assert stocked.query(QUESTION)["answer"] == ANSWER and len(model.requests) == 4
