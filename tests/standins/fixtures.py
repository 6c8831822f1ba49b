"""A pytest plugin: stand-ins that this process's settings point at."""

import pytest

from agents.llm.providers import warm_up_providers
from agents.replies import failures
from tests.standins.gemini import GeminiStandIn
from tests.standins.openai import OpenAIStandIn
from tests.standins.openai_responses import ResponsesStandIn
from tests.standins.shop import DELIVERY, RETURNS


@pytest.fixture
def gemini(settings):
    with GeminiStandIn() as stand_in:
        settings.GEMINI_API_KEY, settings.GEMINI_BASE_URL = stand_in.key, stand_in.url
        yield stand_in


@pytest.fixture
def openai(settings):
    with OpenAIStandIn() as stand_in:
        for name, value in stand_in.environment.items():
            setattr(settings, name, value)
        yield stand_in


@pytest.fixture
def responses(settings):
    with ResponsesStandIn() as stand_in:
        for name, value in stand_in.environment.items():
            setattr(settings, name.removeprefix("BALCAO_"), value)
        yield stand_in


@pytest.fixture
def provider():
    """Parametrise this name to run a test with the other providers too."""
    return "gemini"


@pytest.fixture
def model(request, provider):
    return request.getfixturevalue(provider)


@pytest.fixture
def desk(acme, model, monkeypatch):
    """An English-speaking organization whose agent is the stand-in."""
    monkeypatch.setattr(failures, "RETRY_DELAY_SECONDS", 0)
    warm_up_providers()
    acme.configure(language="en", agent_model=model.model, rag_rerank=False)
    return acme


@pytest.fixture
def stocked(desk):
    """The same, with two documents."""
    desk.returns, desk.delivery = desk.learn(*RETURNS), desk.learn(*DELIVERY)
    return desk
