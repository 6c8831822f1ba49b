from argparse import ArgumentParser
from collections import defaultdict
from datetime import timedelta
from typing import Any

import numpy as np
from django.core.management import BaseCommand
from django.utils import timezone

from audit.models import AIInteraction
from tenants.access import command_tenant, each_organization

FIELDS = ["context__hnswTuning__efSearchApplied", "context__scan", "context__stage_ms__vector"]


class Command(BaseCommand):
    help = "Prints the p50 and p95 of recorded vector queries, by ef_search and kind of scan."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", nargs="*", metavar="SLUG", help="organizations (all)")
        parser.add_argument("--days", type=int, default=7, help="how far back (%(default)s)")

    def handle(self, *args: Any, slugs: list[str], days: int, **options: Any) -> None:
        times: dict[tuple[int, str], list[float]] = defaultdict(list)
        for slug in slugs or [organization.slug for organization in each_organization()]:
            with command_tenant(slug) as organization:
                queries = AIInteraction.objects.filter(
                    organization=organization,
                    type=AIInteraction.RAG_QUERY,
                    created_at__gte=timezone.now() - timedelta(days=min(days, 36_500)),
                    context__stage_ms__has_key="vector",
                )
                for ef_search, scan, milliseconds in queries.values_list(*FIELDS):
                    times[ef_search or 0, scan].append(milliseconds)
        self.stdout.write(
            f"{'ef_search':>9}  {'scan':<5} {'queries':>8} {'p50 ms':>8} {'p95 ms':>8}"
        )
        for (ef_search, scan), values in sorted(times.items()):
            p50, p95 = np.percentile(values, [50, 95])
            self.stdout.write(
                f"{ef_search or 'unset':>9}  {scan:<5} {len(values):>8} {p50:>8.1f} {p95:>8.1f}"
            )
