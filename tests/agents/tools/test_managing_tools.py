"""Describing and trying tools, operators' look-ups, trials, and a person's data."""

import json

import pytest

from agents.models import Case, Run, Tool, ToolCall
from agents.tasks import run_queued_cases
from audit.models import Event
from config.ops.demo.orders import add_tools
from tests.agents.tools.worker import decide, run_actions
from tests.forms import Form
from tests.standins.shop import told
from tests.standins.store import LOOK_UP, TOKEN

URL = "https://shop.example/orders/{order}"


def test_a_tool_that_could_not_be_called_safely_is_refused(acme):
    for field, changes in [
        ("name", {"name": "reply"}),
        ("name", {"name": "status do pedido"}),
        ("url", {"url": "https://{order}.example/"}),
        ("url", {"url": URL + "/{contact.name}"}),
        ("url", {"url": "file:///etc/{order}"}),
        ("parameters", {"url": "https://shop.example/?ORDER={contact.email}"}),
        ("parameters", {"parameters": {"order": {"pattern": "("}}}),
        ("parameters", {"parameters": {"order": {"pattern": "((a{999}){999}){999}"}}}),
        ("headers", {"headers": {"A": "b\r\nC: d"}}),
        ("headers", {"headers": {"Host": "elsewhere"}}),
        ("reply_template", {"reply_template": "{pedido}"}),
    ]:
        refused = acme.request("POST", "tools", LOOK_UP | {"url": URL} | changes)
        assert (refused.status_code, refused.json()["error"]["field"]) == (400, field), changes
    acme.post("tools", **LOOK_UP, url=URL)
    assert acme.request("POST", "tools", LOOK_UP | {"url": URL}).status_code == 409


def test_headers_are_never_shown_nor_taken_along_to_another_server(acme, store):
    made = store.add_look_up(acme)
    moved = acme.request("PATCH", f"tools/{made['id']}", {"url": URL})
    assert moved.json()["error"]["code"] == "headers_needed"
    page = f"/admin/agents/tool/{made['id']}/change/"
    assert Form(acme.browser(), page).send(description="New").status_code == 302
    assert acme.get(f"tools/{made['id']}") == made | {"description": "New"}
    tried = acme.post(f"tools/{made['id']}/try", arguments={"order": 48214}, customer="ana")
    assert (tried["status"], tried["reply"]) == ("done", "Pedido 48214: em separação.")
    with acme.scope():
        stored = [*Tool.objects.values(), *Event.objects.values()]
    assert TOKEN not in f"{stored}{made}{acme.browser().get(page).text}"


def test_an_admin_of_one_site_tries_tools_only_as_its_customers(acme, store):
    shared = store.add_cancel(acme)
    limited = acme.with_key("admin", sites=["default"])
    assert limited.request("GET", f"tools/{shared['id']}").status_code == 404
    own = store.add_look_up(limited, site="default")
    trial = {"arguments": {"order": "77120"}, "customer": "bia"}
    assert limited.request("POST", f"tools/{own['id']}/try", trial).status_code == 400
    assert acme.request("POST", f"tools/{shared['id']}/try", trial).status_code == 400
    assert not store.requests


def test_an_operator_runs_a_look_up_and_no_write(acme, store):
    store.add_look_up(acme)
    store.add_cancel(acme)
    id, operator = acme.say("oi"), acme.with_key("operator")
    assert [tool["name"] for tool in operator.get(f"conversations/{id}/look-ups")["results"]] == [
        "order_status"
    ]
    path, order = f"conversations/{id}/tool-calls", {"arguments": {"order": "48213"}}
    assert "enviado" in operator.post(path, tool="order_status", **order)["result"]
    assert operator.request("POST", path, {"tool": "cancel_order", **order}).status_code == 404
    assert told(acme, id) == [] and not store.cancelled


def test_trials_use_tools_and_write_only_when_asked(acme, store):
    store.add_look_up(acme)
    store.add_cancel(acme)
    admin, site = acme.browser(), acme.get("sites")["results"][0]["id"]

    def play(text, **more):
        return admin.post("/admin/playground/", {"site": site, "text": text, **more}).text

    assert "enviado" not in play("cadê meu pedido 48213?")
    assert "enviado" in play("cadê meu pedido 48213?", customer="ana")
    assert "cancel_order" in play("cancela o pedido 48213", customer="ana")
    for tool in ("cancel_order", "order_status"):
        case = {"transcript": "cancela o pedido 48213", "customer": "ana", "expects_tool": tool}
        Form(admin, "/admin/agents/case/add/").send(name=tool, site=site, **case)
    admin.post("/admin/agents/case/run/")
    run_queued_cases(acme.organization.pk)
    with acme.scope():
        assert [case.passed for case in Case.objects.order_by("id")] == [True, False]
    assert not store.cancelled
    assert "foi cancelado" in play("cancela o pedido 48213", customer="ana", makes_writes="on")
    assert len(store.cancelled) == 1


def test_export_and_erasure_reach_what_the_shop_said(acme, store):
    store.add_look_up(acme)
    site = acme.get("sites")["results"][0]["id"]
    trial = {"site": site, "text": "track order 48214", "customer": "ana"}
    assert "em separação" in acme.browser().post("/admin/playground/", trial).text
    contact = acme.conversation(acme.ask("cadê meu pedido 48213?"))["contact"]["id"]
    export = json.loads(acme.request("GET", f"contacts/{contact}/export").getvalue())
    (call,) = export["conversations"][0]["records"]["agents_toolcall"]
    assert call["arguments"] == {"order": "48213"} and "enviado" in call["result"]
    acme.ok("DELETE", f"contacts/{contact}")
    with acme.scope():
        assert not ToolCall.objects.exists() and not Run.objects.exists()
        assert "48213" not in str([event.data for event in Event.objects.all()])


@pytest.mark.parametrize(
    ("text", "words"),
    [("cadê meu pedido 48213?", "a caminho"), ("where is order 48213?", "its way")],
)
def test_the_demo_shop_needs_no_set_up(acme, text, words):
    with acme.scope():
        add_tools(acme.organization)
    assert words in told(acme, acme.ask(text, "me"))[0]
    id = acme.ask("Cancel order 48214", "me")
    decide(acme, id, "approve")
    run_actions(acme)
    assert "48214" in told(acme, id)[-1]
