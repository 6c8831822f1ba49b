from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from retrieval.checks.audit.rules import RULES, check
from retrieval.encoders.choice import fetch_model
from retrieval.management.progress import progress_bar
from retrieval.providers import ModelUnavailable
from retrieval.search.tuning import apply_ef_search


class Command(BaseCommand):
    help = "Probes the nine retrieval rules with canary documents. Exits with 1 if one is broken."
    requires_system_checks: Any = []

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            fetch_model(settings.EMBEDDING_MODEL)
        except ModelUnavailable as error:
            raise CommandError(str(error)) from error
        self.stderr.write(f"HNSW tuning is {_state_of_tuning()}.", style_func=str)
        with progress_bar() as progress:
            rules = progress.track(list(RULES), description="Probing")
            broken = [(rule, violation) for rule in rules for violation in check(rule)]
        self.stdout.write(f"RESULTADO: {'FAIL' if broken else 'PASS'}")
        self._list("VIOLACOES:", (f"{rule}: {each.description}" for rule, each in broken))
        self._list("CORRECOES:", (f"{each.fix.place}: {each.fix.advice}" for _, each in broken))
        if broken:
            raise CommandError(f"{len(dict(broken))} of {len(RULES)} rules failed.")

    def _list(self, heading: str, lines: Iterable[str]) -> None:
        self.stdout.write(heading)
        for line in dict.fromkeys(lines):
            self.stdout.write(f"- {line}")


@transaction.atomic
def _state_of_tuning() -> str:
    tuning = apply_ef_search(settings.RAG_EF_SEARCH["medium"])
    if not tuning.enabled:
        return "switched off"
    if not tuning.supported:
        return "not supported by this pgvector"
    return "failing, so search goes without it" if tuning.applied is None else "on"
