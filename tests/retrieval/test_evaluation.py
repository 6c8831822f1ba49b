import io
import json
import signal

import pytest
from django.core.management import CommandError, call_command

from retrieval.checks import evaluation
from retrieval.checks.evaluation import evaluate, load_corpus, read_beir
from retrieval.checks.throwaway import throwaway_organization
from tests.api import DELIVERY, RETURNS
from tests.retrieval.helpers import as_owner, leftovers

CORPUS = [
    {"_id": "returns", "title": RETURNS[0], "text": RETURNS[1]},
    {"_id": "delivery", "title": "", "text": DELIVERY[1]},
    {"_id": "blank", "title": "", "text": ""},
]
QUERIES = [
    {"_id": "q1", "text": "Qual é o prazo de entrega para capitais?"},
    {"_id": "q2", "text": "A devolução do produto é gratuita?"},
    {"_id": "q3", "text": "Qual é o prazo de entrega no interior?"},
    {"_id": "q4", "text": "Ninguém julgou esta."},
]
# q2 has a second answer that cannot be indexed, and q3's comes second, below min_score.
QRELS = "query-id\tcorpus-id\tscore\nq1\tdelivery\t1\nq2\treturns\t1\nq2\tblank\t1\n"
QRELS += "q3\treturns\t1\nq3\tdelivery\t0\n"


@pytest.fixture
def folder(tmp_path):
    for name, rows in [("corpus", CORPUS), ("queries", QUERIES)]:
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels/test.tsv").write_text(QRELS)
    return tmp_path


def run(*arguments):
    out = io.StringIO()
    call_command("evaluate_retrieval", *map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def test_the_figures_are_right_and_nothing_is_left(database, folder):
    before = leftovers()
    figures = json.loads(run(folder, "--json"))
    expected = {
        "queries": 3,
        "hit_at_1": 2 / 3,
        "hit_at_5": 1,
        "hit_at_5_at_min_score": 2 / 3,
        "mrr_at_10": 2.5 / 3,
        "precision_at_5": 0.2,
        "recall_at_5": 2.5 / 3,
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected, abs=1e-3)
    assert 0 < figures["latency_p50_ms"] <= figures["latency_p95_ms"]
    report = run(folder, "--ids", "odd", "--limit", 1, "--no-rerank")
    assert "1 queries, reranking off" in report
    assert "hit@1        1.000" in report
    assert leftovers() == before


def test_queries_are_chosen_by_the_number_in_their_id(folder):
    dataset = read_beir(folder)
    assert [query.id for query in dataset.select("odd")] == ["q1", "q3"]
    assert [query.id for query in dataset.select("even", limit=1)] == ["q2"]


def test_a_corpus_keeps_its_ids_and_gains_no_words(acme, folder, random_vectors):
    dataset = read_beir(folder)
    assert load_corpus(acme.organization, dataset) == ["blank"]
    assert random_vectors == ["\n".join(RETURNS), DELIVERY[1]]
    assert acme.get("documents?external_id=delivery")["results"][0]["status"] == "ready"
    assert evaluate(acme.organization, dataset, rerank=False).hit_at_5 == 1


def test_a_throwaway_corpus_holds_no_lock_for_each_document(database, folder, random_vectors):
    with throwaway_organization() as organization:
        load_corpus(organization, read_beir(folder))
        assert as_owner("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == [(1,)]


def test_an_interrupted_run_leaves_nothing(database, folder, monkeypatch, random_vectors):
    def interrupt(request):
        assert leftovers() != before
        signal.getsignal(signal.SIGTERM)(signal.SIGTERM, None)  # raises what Ctrl-C does

    before = leftovers()
    monkeypatch.setattr(evaluation, "search", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(folder)
    assert leftovers() == before


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("corpus.jsonl", None, "corpus.jsonl is missing"),
        ("corpus.jsonl", b'{"_id": "a", "text": "x"}\n[1]', "line 2: expected a JSON object"),
        ("corpus.jsonl", b'{"_id": "a", "text": "x"}\n' * 2, "line 2: the id is"),
        ("queries.jsonl", b'{"_id": "q1", "text": 5}', "line 1: expected"),
        ("queries.jsonl", b"\xff\xfe", "not UTF-8"),
        ("qrels/test.tsv", b"header\nq1 delivery", "line 2: expected a query id"),
        ("qrels/test.tsv", b"q1\tunknown\t1", "links no query"),
    ],
)
def test_a_bad_folder_is_explained(folder, name, content, complaint):
    if content is None:
        (folder / name).unlink()
    else:
        (folder / name).write_bytes(content)
    with pytest.raises(CommandError, match=complaint):
        run(folder)
