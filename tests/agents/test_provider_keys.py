"""An organization's own key and its choice of model, through the real SDKs."""

import pytest

from agents.llm.providers import warm_up_providers
from agents.provider_keys import probe
from config.ops.doctor import organizations as doctor
from tenants.models import ProviderKey
from tests.cast import run_background
from tests.forms import Form
from tests.standins.gemini import GeminiStandIn
from tests.standins.script import ANSWER, DROP, HANG, HttpError
from tests.standins.server import Response
from tests.standins.shop import NOTICE, QUESTION, RETURNS, ask_patiently, told
from tests.tenants.test_admin import settings_page
from tests.tenants.test_routes import everything_of

pytest_plugins = ["tests.standins.fixtures"]

PAGE = "/admin/provider-keys/"
OWN, NEWER = "own-key-81c2d7", "newer-key-0b44e9"


@pytest.fixture
def admin(desk):
    return desk.browser()


def form(admin, model, kind="save"):
    return Form(admin, PAGE, f"#{model.model.partition(':')[0]} form.{kind}")


def give(admin, model, key=OWN):
    """From here on, the stand-in rejects any other key."""
    model.key = key
    response = form(admin, model).send(key=f" {key}\n")
    assert response.status_code == 302, response.text
    model.requests.clear()


def stored(desk):
    with desk.scope():
        return ProviderKey.objects.count()


@pytest.mark.parametrize("provider", ["gemini", "openai", "responses"])
def test_a_key_is_tested_used_and_never_shown(desk, admin, rival, model, caplog):
    shared = model.key
    give(admin, model)
    assert told(desk, desk.ask(QUESTION)) == [ANSWER]
    model.script += [HttpError(500)] * 2  # whose text repeats the key
    summary = desk.conversation(ask_patiently(desk, contact="bia"))["handoff"]["summary"]
    assert "Failed for key [key]" in summary
    pages = [admin.get(page).text for page in (PAGE, settings_page(desk), "/admin/audit/event/")]
    assert "Your own key" in pages[0] and "Provider key added" in pages[2]
    assert OWN not in f"{pages} {everything_of(desk)} {desk.get('settings')} {caplog.text}"

    model.key = shared
    rival.configure(agent_model=model.model)
    assert told(rival, rival.ask(QUESTION)) == [ANSWER]
    assert form(admin, model, "remove").send().status_code == 302
    assert told(desk, desk.ask(QUESTION, "caio")) == [ANSWER]


@pytest.mark.parametrize("provider", ["gemini", "openai"])
def test_a_key_that_fails_its_test_is_not_saved_and_the_page_says_why(
    desk, admin, model, monkeypatch
):
    give(admin, model)
    page = form(admin, model)
    assert "refused this key" in page.send(key=NEWER).text and model.rejected.pop()
    assert "no spaces" in page.send(key="chave não vale").text and len(model.requests) == 1
    model.key = NEWER
    for fault, reason in [
        (HttpError(404), "no such model"),
        (HttpError(429), "out of credit"),
        (HttpError(503), "could not be reached"),
        (DROP, "could not be reached"),
        (HANG, "did not answer in time"),
    ]:
        monkeypatch.setattr(probe, "SECONDS", 0.2 if fault == HANG else 20)
        model.script += [fault]
        answer = page.send(key=NEWER).text
        assert reason in answer and NEWER not in answer
    model.key, model.script = OWN, []  # the last request may have timed out before it left
    assert told(desk, desk.ask(QUESTION)) == [ANSWER]


def test_a_stale_page_or_a_limited_admin_cannot_undo_a_key(desk, admin, model):
    settings_form, empty = Form(admin, settings_page(desk)), form(admin, model)
    give(admin, model)
    removal = form(admin, model, "remove")
    give(admin, model, NEWER)
    assert "was changed while" in empty.send(key=OWN).text
    assert "was changed while" in admin.get(removal.send().url).text
    assert settings_form.send(name="Renamed").status_code == 302
    limited = desk.browser("admin", sites=["default"])
    assert form(admin, model, "remove").send(limited).status_code == 403
    assert not model.requests and told(desk, desk.ask(QUESTION)) == [ANSWER]


def test_a_key_goes_to_no_other_address_and_doctor_says_so(desk, admin, model, settings):
    give(admin, model)
    with GeminiStandIn() as elsewhere:
        moved = {"Location": f"{elsewhere.url}/v1beta/models/any:generateContent"}
        model.route = lambda request: Response({}, 307, moved)
        assert told(desk, ask_patiently(desk)) == [NOTICE] and len(model.requests) == 2

        settings.GEMINI_BASE_URL = elsewhere.url
        summary = desk.conversation(ask_patiently(desk, contact="bia"))["handoff"]["summary"]
        assert "address has changed" in summary and not elsewhere.requests
    assert "address has changed" in admin.get(PAGE).text
    assert "has no working key" in admin.get(settings_page(desk)).text
    assert "tested at another address" in str(list(doctor.providers()))

    settings.GEMINI_BASE_URL, settings.SECRET_KEY = model.url, "another" * 8
    assert "encrypted with another key" in str(list(doctor.stored_secrets()))
    del model.route
    give(desk.browser(), model)
    assert told(desk, desk.ask(QUESTION, "caio")) == [ANSWER] and stored(desk) == 1


def test_embeddings_and_file_search_use_it_and_the_old_store_is_deleted(desk, admin, model):
    desk.configure(rag_backend="google_file_search")
    desk.learn(*RETURNS)
    (old,), shared, route = model.files.stores, model.key, model.route

    def as_two_projects(request):
        if request.headers.get("x-goog-api-key") == shared:
            assert (request.method, request.path) == ("DELETE", f"/v1beta/{old}?force=True")
            model.files.lose(old)
            return Response({})
        return Response({}) if request.path.endswith("/fileSearchStores") else route(request)

    model.route = as_two_projects
    give(admin, model)
    del model.route
    run_background()
    assert old not in model.files.stores and len(model.files.documents) == 1
    assert desk.query(QUESTION, answer=False)["results"] and model.files.queries

    with desk.scope():
        type(desk.organization).objects.update(embedding_model="gemini:gemini-embedding-2")
    desk.learn("Warranty", "The warranty lasts two years.")
    assert model.embedded


def test_a_model_is_picked_from_the_list_or_named(acme, gemini, settings):
    def available():
        return [each["name"] for each in acme.get("models")["results"] if each["is_available"]]

    warm_up_providers()
    settings.GEMINI_API_KEY, admin = "", acme.browser()
    acme.configure(language="en")
    page = Form(admin, settings_page(acme))
    refused = page.send(agent_model="gemini:gemini-3.8-flash")
    assert "under Provider keys" in refused.text and available() == ["local"]

    give(admin, gemini)
    assert page.send(agent_model=available()[1]).status_code == 302
    assert page.send(name="Renamed").status_code == 302  # it still shows the local model
    assert acme.get("settings")["agent_model"] == "gemini:gemini-3.8-flash"

    page = Form(admin, settings_page(acme))
    mistyped = page.after(page.send(agent_model="other", agent_model_other="gemma 4"))
    assert mistyped.values["agent_model_other"] == ["gemma 4"]
    mistyped.send(agent_model_other="gemini:gemma-4")
    assert Form(admin, settings_page(acme)).values["agent_model"] == ["gemini:gemma-4"]
    assert told(acme, acme.ask(QUESTION)) == [ANSWER] and "gemma-4" in gemini.requests[-1].path
