"""Probes of what is done to a question, and of what is recorded about it."""

from collections.abc import Iterator

from audit.models import AIInteraction
from retrieval.checks.audit.canaries import ask, everything_in, found, plant
from retrieval.checks.audit.findings import Fix, Violation, control
from retrieval.language.queries import normalize_query
from retrieval.language.terms import query_terms
from retrieval.search import Audience
from retrieval.search.run import record_query
from tenants.models import Organization

RETURNS = "A devolução é gratuita em até 30 dias após a compra."
DANGEROUS = "<>{}[]\\"
STAGES = {"embed", "vector", "keyword", "rank", "context"}
TUNING_FIELDS = {"enabled", "supported", "applied", "efSearchRequested", "efSearchApplied"}

TIDY = Fix(normalize_query, "Trim and lower-case the question, and collapse its whitespace.")
FOLD = Fix(query_terms, "Fold accents, case and plurals into one term, and keep codes whole.")
STRIP = Fix(normalize_query, f"Remove {DANGEROUS} and invisible characters from the question.")
RECORD = Fix(record_query, "Write one ai_interactions row a query, with what really happened.")


def normalisation(organization: Organization) -> Iterator[Violation]:
    audience = everything_in(organization)
    returns = plant(organization, "Política", RETURNS)
    plant(organization, "Política", "A entrega é gratuita em até 5 dias após a compra.")
    _other, kettle, _another = (
        plant(organization, "Catálogo", f"A chaleira SKU-{code} custa 90 reais.")
        for code in (9210, 9201, 9202)
    )
    control(returns.pk in found(ask(audience, RETURNS)), "a canary's own text did not find it")

    searched = ask(audience, "  NÃO   recebi\ta\nDevolução ").query
    if searched != "não recebi a devolução":
        yield Violation(f"An untidy question was searched as {searched!r}.", TIDY)
    spellings = dict.fromkeys(["devolução", "DEVOLUCAO", "devoluções"], returns)
    for question, canary in (spellings | {"SKU-9201": kettle}).items():
        if [hit.document_id for hit in ask(audience, question).hits[:1]] != [canary.pk]:
            yield Violation(f"{question!r} did not find its passage first.", FOLD)


def dangerous_characters(organization: Organization) -> Iterator[Violation]:
    canary = plant(organization, "Política", RETURNS)
    result = ask(everything_in(organization), "<devolução> {gratuita} [30] \\dias\u200b")
    if left := sorted(set(result.query) & set(DANGEROUS + "\u200b")):
        yield Violation(f"The question was searched with {left} still in it.", STRIP)
    control("gratuita" in result.query, "the words went with the characters around them")
    control(canary.pk in found(result), "the cleaned question did not find its canary")


def metrics(organization: Organization) -> Iterator[Violation]:
    plant(organization, "Política", RETURNS)
    rows = AIInteraction.objects.filter(organization=organization, type=AIInteraction.RAG_QUERY)
    for audience, falls_back in (
        (everything_in(organization), False),
        (Audience(organization, (), None), True),
    ):
        before = set(rows.values_list("id", flat=True))
        result = ask(audience, RETURNS, top_k=3)
        control(falls_back or result.used, "a canary's own text did not find it")
        added = list(rows.exclude(id__in=before).values_list("context", flat=True))
        if len(added) != 1:
            yield Violation(f"A query added {len(added)} rows to ai_interactions.", RECORD)
            continue
        row, tuning = added[0], added[0].get("hnswTuning", {})
        expected = {
            "top_k": 3,
            "results_found": len(result.hits),
            "results_used": len(result.used),
            "total_tokens": result.tokens,
            "latency_ms": round(result.latency_ms),
            "fallback": not result.used,
        }
        wrong = {name for name, value in expected.items() if row.get(name) != value}
        wrong |= {f"stage_ms.{name}" for name in STAGES - set(row.get("stage_ms", {}))}
        wrong |= {f"hnswTuning.{name}" for name in TUNING_FIELDS - set(tuning)}
        if not isinstance(tuning.get("vectorQueryDurationMs"), int):
            wrong.add("hnswTuning.vectorQueryDurationMs")
        if wrong:
            yield Violation(f"Missing or wrong in a record: {', '.join(sorted(wrong))}.", RECORD)
