"""Choosing a provider, and what is particular to each."""

import pytest

from agents.llm.openai import ChatModel, ResponsesModel, openai_model
from tests.cast import Tenant
from tests.standins.script import ANSWER, Turn, call, handoff
from tests.standins.shop import NOTICE, QUESTION, ask_patiently, cited, told

pytest_plugins = ["tests.standins.fixtures"]


def test_a_choice_with_no_key_is_refused_when_saved(acme):
    for name, value, variable in [
        ("agent_model", "gemini:gemini-3.8-flash", "GEMINI_API_KEY"),
        ("agent_model", "openai:llama3", "OPENAI_BASE_URL"),
        ("rag_backend", "google_file_search", "GEMINI_API_KEY"),
    ]:
        response = acme.request("PATCH", "settings", {name: value})
        error = response.json()["error"]
        assert (response.status_code, error["field"]) == (400, name)
        assert variable in error["message"]
    assert acme.get("settings")["agent_model"] == "local"


def test_with_a_gemini_key_a_new_organization_starts_on_gemini(database, gemini):
    assert Tenant("new").get("settings")["agent_model"] == "gemini:gemini-3.8-flash"


def test_any_gemini_name_is_accepted(desk, model):
    desk.configure(agent_model="gemini:gemini-9-unheard-of")
    assert told(desk, desk.ask(QUESTION)) == [ANSWER]
    (request,) = model.requests
    assert request.path == "/v1beta/models/gemini-9-unheard-of:generateContent"
    tools = {each["name"] for each in request.body["tools"][0]["functionDeclarations"]}
    assert tools == {"search_knowledge", "reply", "handoff_to_human"}


@pytest.mark.parametrize("provider", ["openai"])
def test_a_server_of_ones_own_needs_no_key(desk, model, settings):
    settings.OPENAI_API_KEY = model.key = ""
    desk.configure(agent_model="openai:Qwen/Qwen3-8B:q4")
    assert told(desk, desk.ask(QUESTION)) == [ANSWER]
    assert model.requests[0].body["model"] == "Qwen/Qwen3-8B:q4"


@pytest.mark.parametrize(("provider", "status"), [("gemini", "400"), ("openai", "401")])
def test_a_wrong_key_calls_a_person(desk, model, status):
    model.key = "another"
    id = ask_patiently(desk)
    assert told(desk, id) == [NOTICE] and len(model.rejected) == 2
    assert f"HTTP {status}" in desk.conversation(id)["handoff"]["summary"]
    model.rejected.clear()


def test_a_key_removed_since_is_named_in_the_summary(desk, model, settings):
    settings.GEMINI_API_KEY = ""
    handoff = desk.conversation(ask_patiently(desk))["handoff"]
    assert handoff["reason"] == "AI_ERROR" and "GEMINI_API_KEY" in handoff["summary"]
    assert not model.requests


@pytest.mark.parametrize(
    ("url", "api", "kind"),
    [
        ("", "auto", ResponsesModel),
        ("https://api.openai.com/v1/", "auto", ResponsesModel),
        ("https://EU.api.openai.com/v1", "auto", ResponsesModel),
        ("https://api.openai.com.example/v1", "auto", ChatModel),
        ("http://127.0.0.1:11434/v1", "auto", ChatModel),
        ("", "chat", ChatModel),
    ],
)
def test_openai_itself_gets_the_responses_api_and_others_chat_completions(settings, url, api, kind):
    settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL, settings.OPENAI_API = "key", url, api
    assert type(openai_model("gpt-4o-mini")) is kind


@pytest.mark.parametrize("provider", ["responses"])
def test_a_current_model_gets_the_responses_api_through_a_gateway_too(desk, model, settings):
    settings.OPENAI_API = "auto"
    assert told(desk, desk.ask(QUESTION)) == [ANSWER]


@pytest.mark.parametrize("provider", ["responses"])
@pytest.mark.parametrize("name", ["gpt-6", "a-model-of-next-year"])
def test_openai_is_asked_to_keep_nothing(stocked, model, name):
    stocked.configure(agent_model=f"openai:{name}")
    model.script += [call("search_knowledge", {"query": "delivery"})]
    assert told(stocked, stocked.ask(QUESTION)) == [ANSWER]
    assert [request.body["store"] for request in model.requests] == [False, False]


@pytest.mark.parametrize("provider", ["openai"])
def test_a_server_may_have_its_own_word_for_a_whole_reply(desk, model):
    for finish in ("eos", "stop_sequence", "Stop", None):
        model.script += [Turn(text="It is free.", finish=finish)]
        assert told(desk, desk.ask(QUESTION, str(finish) + ".")) == ["It is free."], finish


@pytest.mark.parametrize("provider", ["openai"])
def test_optional_arguments_are_read_however_a_small_model_writes_them(stocked, model):
    citing = ["[1]", "1", 1, ["1"], ["[1]"], "1, 99", [1.0, None], '["1"]', ["#1"], [{"id": 1}]]
    for number, sources in enumerate([*citing, None, "", "null", "[]", [-1, 1.5], {"page": 1}]):
        model.script += [call("reply", {"text": ANSWER, "sources": sources})]
        id = stocked.ask(QUESTION, f"asks {number}")
        assert cited(stocked, id) == ([stocked.returns] if number < len(citing) else []), sources
    for written, meant in {
        None: "normal",
        "": "normal",
        "medium": "normal",
        "HIGH": "high",
    }.items():
        model.script += [handoff("customer_request", None, priority=written)]
        conversation = stocked.conversation(stocked.ask(QUESTION, f"leaves {written}."))
        assert conversation["handoff"]["reason"] == "CUSTOMER_REQUEST"
        assert conversation["priority"] == meant


@pytest.mark.parametrize(
    ("name", "setting", "sent"),
    [
        ("gemini-3.8-flash", "low", ["LOW"]),
        ("gemini-flash-latest", "high", ["HIGH"]),
        ("gemini-3.8-flash", "default", []),
        ("gemma-4-31b-it", "low", []),
        ("gemini-2.5-flash", "low", []),
    ],
)
def test_a_thinking_level_goes_to_the_models_that_take_one(
    desk, model, settings, name, setting, sent
):
    settings.GEMINI_THINKING = setting
    desk.configure(agent_model=f"gemini:{name}")
    assert told(desk, desk.ask(QUESTION)) == [ANSWER]
    thinking = model.requests[0].body["generationConfig"].get("thinkingConfig", {})
    assert list(thinking.values()) == sent
