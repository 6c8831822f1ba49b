import pytest
from django.utils import timezone

from tenants.models import Outage
from tests.agents.tools.worker import decide, run_actions
from tests.forms import Form
from tests.standins.mcp_server import TOKEN, mcp_shop
from tests.standins.script import call, reply
from tests.standins.shop import told

pytest_plugins = ["tests.standins.fixtures"]


@pytest.fixture
def server(settings):
    settings.ALLOW_PRIVATE_URLS = True
    with mcp_shop() as (url, calls):
        yield {"name": "shop", "url": url, "headers": {"Authorization": f"Bearer {TOKEN}"}}, calls


def test_a_model_calls_the_allowed_tools_for_its_own_customer(desk, model, server):
    address, calls = server
    made = desk.post("tool-servers", **address, tools=["find_order", "refund"], approval=["refund"])
    assert "drop_everything" in made["offered"] and TOKEN not in str(made)
    model.script += [
        call("find_order", {"number": 77120, "customer_id": "bia"}),
        call("find_order", {"number": "77120"}),
        call("find_order", {"number": 48213}),
        reply("See https://track.example/BR1", []),
        call("refund", {"number": 48213}),
        reply("Refunded: RF-7731.", []),
    ]
    desk.ask("Where is my order?")
    offered = model.requests[0].content
    assert (
        b"refund" in offered and b"drop_everything" not in offered and b"customer_id" not in offered
    )
    assert b"Nothing was found" in model.requests[2].content
    id = desk.ask("Refund it")
    assert calls == [("find_order", 77120, "ana"), ("find_order", 48213, "ana")]
    decide(desk, id, "approve")
    run_actions(desk)
    assert told(desk, id)[::2] == ["See https://track.example/BR1", "Refunded: RF-7731."]
    assert calls[2:] == [("refund", 48213, "ana")]


def test_an_admin_connects_it_ticks_a_tool_and_teaches_the_local_model(acme, server):
    address, _calls = server
    admin, typed = acme.browser(), address | {"headers": f"Authorization: Bearer {TOKEN}"}
    wrong = Form(admin, "/admin/agents/toolserver/add/").send(**typed | {"headers": "A: b"})
    assert "HTTP 401" in wrong.text and address["url"] in wrong.text
    page = Form(admin, "/admin/agents/toolserver/add/").send(**typed).url
    assert TOKEN not in admin.get(page).text
    Form(admin, page).send(allowed=["find_order"])
    (tool,) = acme.get("tools")["results"]
    taught = {"examples": ["Cadê meu pedido?"], "reply_template": "Situação: {result.status}"}
    acme.patch(f"tools/{tool['id']}", **taught)
    assert acme.request("PATCH", f"tools/{tool['id']}", {"method": "GET"}).status_code == 400
    acme.patch(f"tool-servers/{tool['server_id']}", name="renamed")
    assert told(acme, acme.ask("onde está meu pedido 48213?")) == ["Situação: shipped"]
    acme.ok("DELETE", f"tool-servers/{tool['server_id']}")
    assert acme.get("tools")["results"] == []


def test_a_server_that_cannot_be_used_is_refused_with_the_reason(acme, server, settings):
    address, _calls = server
    unknown = acme.request("POST", "tool-servers", address | {"tools": ["nothing"]})
    assert unknown.json()["error"]["field"] == "tools"
    settings.ALLOW_PRIVATE_URLS = False
    private = acme.request("POST", "tool-servers", address | {"tools": []})
    assert "internet" in private.json()["error"]["message"]
    assert acme.get("tool-servers")["results"] == []


@pytest.mark.parametrize("method", ["PATCH", "DELETE"])
def test_changing_or_removing_a_server_ends_its_tools_pause(acme, server, method):
    made = acme.post("tool-servers", **server[0], tools=["find_order"])
    (tool,) = acme.get("tools")["results"]
    with acme.scope():
        paused = {"kind": "tool", "key": tool["id"], "retry_at": timezone.now()}
        Outage.objects.create(organization=acme.organization, **paused)
    assert len(acme.get("outages")["results"]) == 1
    acme.ok(method, f"tool-servers/{made['id']}", {"name": "mended"})
    assert acme.get("outages")["results"] == []
