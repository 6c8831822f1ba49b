import io

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from retrieval.search import Audience, SearchRequest, search, tuning
from tests.api import DELIVERY
from tests.retrieval.helpers import as_owner, retrieve

REPORT = """
    SELECT (context->'hnswTuning'->>'efSearchRequested')::int,
           (context->'hnswTuning'->>'efSearchApplied')::int,
           (context->'hnswTuning'->>'vectorQueryDurationMs')::int, (context->>'latency_ms')::int
    FROM ai_interactions WHERE type = 'rag_query' ORDER BY id
"""


@pytest.fixture(autouse=True)
def document(acme, random_vectors):
    return acme.learn(*DELIVERY)


def applied(api, **options):
    return retrieve(api, "prazo", **options)["ragMeta"]["efSearchApplied"]


def last_record():
    return as_owner("SELECT context::json FROM ai_interactions ORDER BY id DESC LIMIT 1")[0][0]


def test_ef_search_comes_from_the_override_then_the_priority_then_the_use_case(acme):
    assert applied(acme) == applied(acme, use_case="unheard of") == 40
    assert [applied(acme, priority=name) for name in tuning.PRIORITIES] == [20, 40, 80, 120]
    assert [applied(acme, use_case=u) for u in ("suggest", "chat", "evaluation")] == [20, 40, 80]
    assert applied(acme, priority="low", use_case="evaluation") == 20
    acme.configure(rag_ef_search=333)
    assert applied(acme, priority="low") == 333


def test_debug_is_for_admins(acme):
    body = {"question": "prazo", "priority": "debug"}
    for role in ("client", "operator"):
        assert acme.with_key(role).request("POST", "rag/query", body).status_code == 403


def test_the_agent_passes_its_conversations_priority(acme):
    for priority, ef_search in [("low", 20), ("normal", 40), ("high", 80), ("urgent", 80)]:
        id = acme.ask("Qual é o prazo de entrega?", priority, priority=priority)
        rows = as_owner(REPORT.replace("ORDER BY id", "AND conversation_id = %s"), [id])
        assert {row[1] for row in rows} == {ef_search}


def test_a_query_is_recorded_as_it_was_answered(acme):
    reply = retrieve(acme, "  PRAZO <de> entrega ", priority="high", top_k=3)
    meta, record = reply["ragMeta"], last_record()
    duration = meta["vectorQueryDurationMs"]
    assert as_owner(REPORT) == [(80, 80, duration, reply["metrics"]["latency_ms"])]
    assert as_owner("SELECT query FROM ai_interactions") == [("prazo de entrega",)]
    assert meta["hnswTuningEnabled"] is meta["hnswTuningSupported"] is True
    assert record["hnswTuning"]["applied"] is True
    assert reply["metrics"].items() <= record.items()
    assert (record["top_k"], record["results_used"], record["fallback"]) == (3, 1, False)
    assert record["scan"] == meta["scan"] == "exact"
    assert {"embed", "vector", "keyword", "rank", "context"} <= set(record["stage_ms"])
    retrieve(acme, "girafa", min_score=1)
    assert last_record()["fallback"] is True


@pytest.mark.parametrize("state", ["off", "unsupported", "failing", "out of range"])
def test_search_works_without_tuning_and_says_so(acme, document, settings, monkeypatch, state):
    settings.RAG_HNSW_TUNING_ENABLED = state != "off"
    if state == "unsupported":
        monkeypatch.setattr(tuning, "HNSW_SINCE", (99, 0))
    if state == "failing":
        real = tuning._set_and_read_back
        monkeypatch.setattr(tuning, "_set_and_read_back", lambda value: real(-value))
    if state == "out of range":
        settings.RAG_EF_SEARCH = {"medium": 5000}
    reply = retrieve(acme, "prazo")
    meta, record = reply["ragMeta"], last_record()
    assert [hit["document_id"] for hit in reply["results"]] == [document]
    assert meta["hnswTuningEnabled"] == record["hnswTuning"]["enabled"] == (state != "off")
    assert meta["hnswTuningSupported"] == (state != "unsupported")
    assert (meta["efSearchApplied"], record["hnswTuning"]["applied"]) == (None, False)
    assert ("ef_search_not_applied" in record["detours"]) == (state != "off")


def test_the_setting_ends_with_the_search_even_inside_a_transaction(acme):
    audience = Audience(acme.organization, ("public",), None)
    with acme.scope(), transaction.atomic(), connection.cursor() as cursor:
        assert search(SearchRequest("prazo", audience, priority="high")).measured.tuning.applied
        cursor.execute("SHOW hnsw.ef_search")
        assert cursor.fetchone() == ("40",)


def test_rag_latency_gives_percentiles_by_ef_search(acme, rival):
    for priority in ("low", "low", "low", "high"):
        retrieve(acme, "prazo", priority=priority)
    as_owner(
        """UPDATE ai_interactions SET context = jsonb_set(context, '{stage_ms,vector}',
           to_jsonb(10 * (id + 1 - (SELECT min(id) FROM ai_interactions))))"""
    )

    def table(*slugs):
        out = io.StringIO()
        call_command("rag_latency", *slugs, stdout=out)
        return [" ".join(line.split()) for line in out.getvalue().splitlines()[1:]]

    assert table() == ["20 exact 3 20.0 29.0", "80 exact 1 40.0 40.0"]
    assert table("rival") == []
