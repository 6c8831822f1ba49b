from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from inbox.privacy.retention import sweep_all


class Command(BaseCommand):
    help = "Archives quiet conversations and deletes those past their grace period, as beat does."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="count, and change nothing")

    def handle(self, *args: Any, dry_run: bool, **options: Any) -> None:
        verbs = ("would archive", "would delete") if dry_run else ("archived", "deleted")
        for organization, swept in sweep_all(dry_run=dry_run):
            line = f"{organization.slug}: {verbs[0]} {swept.archived}, {verbs[1]} {swept.deleted}"
            contacts = f", and {swept.contacts} contact(s) with no conversation"
            self.stdout.write(line + contacts if swept.contacts else line)
