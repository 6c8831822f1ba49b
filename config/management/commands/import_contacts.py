from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import CommandError
from django.utils import translation

from audit.trail import SYSTEM
from config.management.base import ServiceCommand
from inbox.imports.spreadsheet.importing import IN_A_COMMAND, import_contacts
from retrieval.management.progress import progress_bar
from tenants.access import command_tenant


class Command(ServiceCommand):
    help = "Adds the contacts of a CSV file. Importing it again doubles nobody."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the organization")
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="count, and change nothing")

    @translation.override("en")
    def handle(self, *args: Any, slug: str, file: str, dry_run: bool, **options: Any) -> None:
        if not Path(file).is_file():
            raise CommandError(f"There is no file {file}.")
        with (
            command_tenant(slug) as organization,
            Path(file).open("rb") as stream,
            progress_bar() as progress,
        ):
            track = partial(progress.track, description="Contacts")
            result = import_contacts(
                organization, File(stream), IN_A_COMMAND, SYSTEM, dry_run=dry_run, track=track
            )
        for problem in result.problems:
            fate = "skipped" if problem.skipped else "kept without a value"
            self.stdout.write(f"Line {problem.line}, {fate}: {problem.message}")
        counts = ", ".join(f"{count} {name}" for name, count in result.counts.items())
        self.stdout.write(f"Dry run, nothing was changed: {counts}." if dry_run else f"{counts}.")
        self.stdout.write(
            f"A contact who never writes is deleted after {organization.inbox_retention_days} days."
        )
