import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from tenants.models import ApiKey
from tests.api import Api
from tests.cast import send


def test_the_docs_page_loads_nothing_from_elsewhere(database):
    page = Client().get("/api/docs/").content.decode()
    assert "/static/drf_spectacular_sidecar/" in page
    assert "//" not in page


def test_a_key_is_stored_as_a_digest_and_can_be_revoked(acme):
    made = acme.post("keys", name="shop", role="client")
    with acme.scope():
        assert made["key"] not in str(list(ApiKey.objects.values()))
    assert made["key"] not in str(acme.get("keys"))
    client = Api(send, made["key"])
    assert client.request("GET", "conversations/").status_code == 200
    acme.ok("DELETE", f"keys/{made['id']}")
    assert client.request("GET", "conversations/").status_code == 401


def test_too_many_parameters_are_refused_with_the_limit(acme):
    refused = acme.request("GET", f"sites?{'a=1&' * 1001}")
    assert refused.status_code == 400 and "1000" in refused.json()["error"]["message"]


def test_values_may_be_spelt_as_loosely_typed_programs_do(acme):
    acme.configure(rag_top_k="7", rag_rerank=0)
    saved = acme.get("settings")
    assert (saved["rag_top_k"], saved["rag_rerank"]) == (7, False)
    assert acme.messages(acme.say(12345))[0]["text"] == "12345"
    assert acme.request("PATCH", "settings", {"rag_min_score": "nan"}).status_code == 400


def test_a_session_is_no_key(acme):
    assert acme.browser().get("/api/v1/conversations").status_code == 401


def test_a_key_cannot_make_one_that_reaches_further(acme):
    acme.post("sites", slug="north")
    limited = acme.with_key("admin", sites=["north"])
    wider = {"name": "x", "role": "admin"}
    assert limited.request("POST", "keys", {**wider, "sites": ["default"]}).status_code == 404
    secret = {"classifications": ["restricted"]}
    assert limited.request("POST", "keys", {**wider, **secret}).status_code == 403
    assert limited.post("keys", **wider)["sites"] == ["north"]
    quoting = {"agent_classifications": ["restricted"]}
    assert acme.with_key("admin").request("PATCH", "settings", quoting).status_code == 403


def test_settings_can_be_sent_back_as_they_came(acme):
    settings = acme.configure(inbox_retention_grace_days=0, rag_ef_search=64)
    assert (settings["inbox_retention_grace_days"], settings["rag_ef_search"]) == (0, 64)
    assert acme.configure(**settings) == settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("inbox_debounce_ms", -1),
        ("inbox_retention_days", 0),
        ("agent_mode", "sometimes"),
        ("agent_model", "gpt"),
        ("agent_classifications", ["secret"]),
        ("rag_min_score", 2),
        ("rag_min_score", "nan"),
        ("time_zone", "Mars/Olympus"),
        ("inbox_debounce", 1),
    ],
)
def test_a_bad_setting_is_named_and_nothing_changes(acme, name, value):
    response = acme.request("PATCH", "settings", {"rag_top_k": 3, name: value})
    assert (response.status_code, response.json()["error"]["field"]) == (400, name)
    assert acme.get("settings")["rag_top_k"] == 10


def test_create_org_prints_credentials_that_work(database):
    output = io.StringIO()
    call_command("create_org", "shop", "--language", "en", "--json", stdout=output)
    made = json.loads(output.getvalue())
    assert Api(send, made["api_key"]).get("settings")["language"] == "en"
    login = {"username": made["admin_email"].upper(), "password": made["admin_password"]}
    assert Client().post("/login/", login).url == "/inbox/"


@pytest.mark.parametrize(("slug", "cause"), [("acme", "already exists"), ("A b", "lower-case")])
def test_create_org_says_why_it_refuses(acme, slug, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("create_org", slug)
