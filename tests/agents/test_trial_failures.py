"""The team sees why a provider failed a trial. Logs and API clients do not."""

import io

import pytest
from django.core.management import CommandError, call_command

from agents.models import Case
from tenants.models import Site
from tests.standins.script import HttpError
from tests.standins.shop import QUESTION, RETURNS

pytest_plugins = ["tests.standins.fixtures"]

REASON = "Failed for key [key]"


def site_of(shop):
    with shop.scope():
        return Site.objects.get()


def play(shop):
    form = {"site": site_of(shop).pk, "text": QUESTION}
    return shop.browser().post("/admin/playground/", form).text


@pytest.mark.parametrize("provider", ["gemini", "openai", "responses"])
def test_the_playground_shows_the_reason_and_the_trace(desk, model, caplog):
    model.script += [HttpError(400)] * 2
    page = play(desk)
    assert "HTTP 400" in page and REASON in page and "Asked the model" in page
    assert "attempt_failed" in caplog.text and model.key not in page + caplog.text
    assert "Failed for key" not in caplog.text and QUESTION not in caplog.text


def test_the_playground_shows_why_a_search_failed(desk, model):
    desk.configure(rag_backend="google_file_search")
    desk.learn(*RETURNS)
    model.files.script["query"] += [HttpError(400)] * 2
    page = play(desk)
    assert "File Search" in page and REASON in page and model.key not in page


def test_a_test_case_gives_the_reason(desk, model):
    with desk.scope():
        case = Case.objects.create(
            organization=desk.organization,
            site=Site.objects.get(),
            name="Returns",
            transcript=QUESTION,
            expects_text="30 days",
        )
    model.script += [HttpError(404)] * 2
    with pytest.raises(CommandError, match="1 failed"):
        call_command("evaluate_agent", "acme", stdout=io.StringIO())
    page = desk.browser().get("/admin/agents/case/").text
    assert REASON in desk.browser().get(f"/admin/agents/case/{case.pk}/change/").text
    assert REASON in page and model.key not in page


def test_an_api_client_is_told_only_the_kind_of_failure(stocked, model):
    model.script += [HttpError(400)] * 2
    failed = stocked.with_key("client").request("POST", "rag/query", {"question": QUESTION})
    assert "HTTP 400" in failed.text and "Failed for key" not in failed.text
