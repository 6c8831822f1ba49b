import csv
import io
import json
import re

import pytest

from audit.trail import SYSTEM, record
from tenants.admin import events as page
from tests.inbox.pages import hand_off
from tests.tenants.people import events, hire, logged_in

TRAIL = "/admin/audit/event/"


def export(browser, query=""):
    text = b"".join(browser.get(f"{TRAIL}export/?{query}").streaming_content).decode()
    return text, list(csv.DictReader(io.StringIO(text)))


def test_the_page_shows_old_and_new_values_as_text(acme):
    acme.configure(agent_instructions="<script>x</script>", rag_top_k=3)
    text = acme.browser().get(f"{TRAIL}?action=settings.changed").text
    assert "10 → 3" in text and "&lt;script&gt;x" in text


def test_filters_narrow_the_export_which_is_itself_recorded(acme, rival):
    bia = hire(acme, "bia", "admin")
    browser = logged_in("bia")
    (login,) = events(acme, "member.logged_in")
    for query in (
        "action=member.logged_in&since=2020-01-01",
        f"request_id={login.request_id}",
        f"actor=user:{bia.user_id}&target_type=tenants.member&target_id={bia.pk}",
    ):
        assert [row["id"] for row in export(browser, query)[1]] == [str(login.pk)]
    assert export(browser, "until=2020-01-01")[1] == []
    assert [event.actor_id for event in events(acme, "audit.exported")] == [bia.user_id] * 4


def test_pages_and_batches_skip_and_repeat_nothing(acme, rival, monkeypatch):
    monkeypatch.setattr(page, "PAGE_SIZE", 2)
    monkeypatch.setattr(page, "EXPORT_BATCH_SIZE", 2)
    browser = acme.browser()
    exported = [int(row["id"]) for row in export(browser)[1]]
    shown, before = [], ""
    while before is not None:
        context = browser.get(f"{TRAIL}?before={before}").context
        shown += [row["event"].pk for row in context["rows"]]
        before = context["next_before"]
    with acme.scope():
        stored = list(acme.organization.event_set.order_by("-id").values_list("id", flat=True))
    assert exported == shown == stored and len(stored) > 4


def test_a_spreadsheet_finds_no_formula(acme):
    hostile = '=1+1;=HYPERLINK("x")\n@SUM(1),-2\t+3'
    with acme.scope():
        record("=cmd()", acme.organization, actor=SYSTEM, name=hostile)
    text, rows = export(acme.browser())
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if re.match(r"\s*[=+@-]", cell)]
    assert json.loads(rows[1]["data"]) == {"name": hostile}


def test_an_admin_of_some_sites_sees_only_their_own_actions(acme):
    acme.post("sites", slug="north")
    acme.say("oi")
    hire(acme, "bia", "admin", sites=["north"])
    browser = logged_in("bia")
    assert [row["action"] for row in export(browser)[1]] == ["audit.exported", "member.logged_in"]
    assert len(browser.get(TRAIL).context["rows"]) == 2


@pytest.mark.parametrize("query", ["since=x", "actor=user:x", "action=%00", f"before={10**30}"])
def test_a_bad_filter_is_explained(acme, query):
    for address in (TRAIL, f"{TRAIL}export/"):
        assert 'role="alert"' in acme.browser().get(f"{address}?{query}").text


def test_details_are_in_words_and_not_in_codes(acme):
    acme.configure(agent_mode="draft", inbox_debounce_max_ms=2500, chat_enabled=True)
    acme.with_key("operator")
    hand_off(acme, "ana")
    rows = acme.browser().get(TRAIL).context["rows"]
    assert {detail for row in rows for detail in row["details"]} >= {
        ("motivo da transferência", "Sem resposta nos documentos"),
        ("modo", "Responde aos clientes → Faz rascunhos para um atendente aprovar"),
        ("espera máxima", "60 s → 2,5 s"),
        ("chat do cliente", "não → sim"),
        ("função", "Atendente"),
        ("classificações", "Público"),
    }
