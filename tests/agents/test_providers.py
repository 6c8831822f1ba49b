"""Choosing a provider, and what is particular to each."""

import pytest

from tests.cast import Tenant
from tests.standins.script import ANSWER
from tests.standins.shop import NOTICE, QUESTION, ask_patiently, told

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
