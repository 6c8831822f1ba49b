from collections.abc import Callable, Iterator

from django.db import InterfaceError, OperationalError

from retrieval.checks.audit import contexts, filters, queries
from retrieval.checks.audit.findings import Fix, Inconclusive, Violation
from retrieval.checks.throwaway import throwaway_organization
from retrieval.search import search
from tenants.models import Organization

RULES: dict[str, Callable[[Organization], Iterator[Violation]]] = {
    "tenant filter": filters.tenant_filter,
    "classification filter": filters.classification_filter,
    "normalisation": queries.normalisation,
    "dangerous characters": queries.dangerous_characters,
    "context limit": contexts.context_limit,
    "safe truncation": contexts.safe_truncation,
    "sanitising": contexts.sanitising,
    "delimiters": contexts.delimiters,
    "metrics": queries.metrics,
}
MEND_SEARCH = Fix(search, "Mend what kept the probe from finishing, then audit again.")


def check(rule: str) -> list[Violation]:
    """A probe that cannot finish is a violation too: its rule is unproven."""
    violations = []
    try:
        with throwaway_organization() as organization:
            for violation in RULES[rule](organization):
                violations.append(violation)
    except (OperationalError, InterfaceError):
        raise  # a database out of reach says nothing about the rules
    except Inconclusive as failure:
        violations.append(Violation(f"A control failed: {failure}.", MEND_SEARCH))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        violations.append(Violation(f"The probe stopped at {cause}", MEND_SEARCH))
    return violations
