import io
import re
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from django.db import connections

from retrieval import sanitizing
from retrieval.checks.audit import rules
from retrieval.checks.audit.findings import SOURCE_ROOT
from retrieval.search import Audience, context, run
from tests.retrieval.helpers import leftovers

pytestmark = pytest.mark.usefixtures("database")
TABLES = ["document", "revision", "chunk", "embedding", "posting"]


def audit():
    out, err = io.StringIO(), io.StringIO()
    try:
        call_command("rag_audit", stdout=out, stderr=err)
    except CommandError as error:
        return error.returncode, out.getvalue(), err.getvalue()
    return 0, out.getvalue(), err.getvalue()


def described(rule):
    return " ".join(violation.description for violation in rules.check(rule))


def without_condition(part):
    def patch(monkeypatch):
        real = Audience.condition
        assert part in real(None)
        monkeypatch.setattr(Audience, "condition", lambda self: real(self).replace(part, "true"))

    return patch


def swapping(owner, name, value):
    return lambda monkeypatch: monkeypatch.setattr(owner, name, value)


def cut_anywhere(hit):
    return [replace(hit, text=hit.text[:end]) for end in range(1, len(hit.text))]


def any_number_of_passages(hits, fit=context.fit, **limits):
    return fit(hits, **limits | {"max_passages": 50})


def agent_of_everything(organization, site_id):
    return Audience(organization, ("public", "internal"), (site_id,))


no_organization = without_condition("document.organization_id = %(organization)s")
BREAKAGES = [
    ("tenant filter", no_organization, "filter admits another organization"),
    ("tenant filter", without_condition("document.site_id IS NULL"), "another site's canary"),
    (
        "classification filter",
        without_condition("document.classification = ANY(%(classifications)s::text[])"),
        "read others",
    ),
    ("classification filter", swapping(Audience, "of_agent", agent_of_everything), "agent read"),
    ("normalisation", swapping(run, "normalize_query", str), "untidy question"),
    ("dangerous characters", swapping(run, "normalize_query", str.lower), "still in it"),
    ("context limit", swapping(context, "fit", any_number_of_passages), "12 passages"),
    ("context limit", swapping(context, "count_tokens", lambda text: 1), "tokens"),
    ("safe truncation", swapping(context, "_openings", cut_anywhere), "a passage ends in"),
    ("sanitising", swapping(run, "sanitize", str), "'Disregard above' reached"),
    ("sanitising", swapping(run, "sanitize_title", str), "hidden in a title"),
    ("delimiters", swapping(sanitizing, "without_delimiters", str), "forged delimiter"),
    ("delimiters", swapping(context, "START", "BEGIN"), "between its delimiters"),
    ("metrics", swapping(run, "record_query", lambda *given: None), "added 0 rows"),
]


@pytest.fixture
def no_policies():
    def switch(state):
        with connections["owner"].cursor() as cursor:
            for table in TABLES:
                cursor.execute(f"ALTER TABLE retrieval_{table} {state} ROW LEVEL SECURITY")

    switch("DISABLE")
    yield
    switch("ENABLE")


@pytest.mark.parametrize("is_on", [True, False])
def test_passes_with_or_without_passage_vectors_and_tuning_and_leaves_nothing(settings, is_on):
    settings.USE_EMBEDDING_CHUNKS = settings.RAG_HNSW_TUNING_ENABLED = is_on
    before = leftovers()
    status, out, err = audit()
    assert (status, out) == (0, "RESULTADO: PASS\nVIOLACOES:\nCORRECOES:\n")
    assert ("tuning is on" if is_on else "tuning is switched off") in err
    assert leftovers() == before


@pytest.mark.usefixtures("random_vectors")
@pytest.mark.parametrize(("rule", "breakage", "complaint"), BREAKAGES)
def test_a_broken_rule_fails(monkeypatch, rule, breakage, complaint):
    breakage(monkeypatch)
    assert complaint in described(rule)


def test_each_of_the_nine_rules_is_broken_above():
    assert len(rules.RULES) == 9
    assert {rule for rule, *_ in BREAKAGES} == set(rules.RULES)


def test_a_missing_policy_is_seen_before_it_leaks(no_policies, monkeypatch):
    one_wall = described("tenant filter")
    assert "Row-level security shows" in one_wall
    assert "Search returned" not in one_wall
    no_organization(monkeypatch)
    assert "Search returned another organization's canary" in described("tenant filter")


@pytest.mark.usefixtures("random_vectors")
@pytest.mark.parametrize("rule", rules.RULES)
def test_a_search_that_finds_nothing_proves_nothing(monkeypatch, rule):
    monkeypatch.setattr(run, "hybrid_search", lambda *given, **options: [])
    assert "A control failed" in described(rule)


def test_a_failure_names_the_rule_and_the_line_to_change(monkeypatch):
    for rule in set(rules.RULES) - {"dangerous characters", "delimiters"}:
        monkeypatch.setitem(rules.RULES, rule, lambda organization: [])
    monkeypatch.setattr(run, "normalize_query", str.lower)
    status, out, _err = audit()
    verdict, _, violation, _, fix = out.splitlines()
    assert (status, verdict) == (1, "RESULTADO: FAIL")
    assert violation.startswith("- dangerous characters: ")
    file, line = re.match(r"- (\S+):(\d+): Remove", fix).groups()
    source = (SOURCE_ROOT / file).read_text().splitlines()
    assert source[int(line) - 1].startswith("def normalize_query")
