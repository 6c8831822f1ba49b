from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from agents.evaluation.cases import run_case
from agents.models import Case
from tenants.access import command_tenant


class Command(BaseCommand):
    help = "Runs an organization's test cases, and exits with 1 if any fails."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the organization")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        with command_tenant(slug) as organization:
            cases = list(Case.objects.filter(organization=organization).order_by("id"))
            for case in cases:
                run_case(case)
                change = f" ({case.change})" if case.change else ""
                line = f"{'PASS' if case.passed else 'FAIL'}  {case.name}{change}  {case.verdict}"
                self.stdout.write(line.rstrip())
        failed = sum(not case.passed for case in cases)
        if not cases:
            self.stdout.write("There are no test cases yet. Add some in the admin.")
        self.stdout.write(f"{len(cases) - failed} of {len(cases)} test cases pass.")
        if failed:
            raise CommandError(f"{failed} failed.")
