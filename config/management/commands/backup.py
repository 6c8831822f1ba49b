from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from config.management.base import ServiceCommand
from config.ops.backups import access, report
from config.ops.backups.errors import failing_in_one_line
from config.ops.backups.saving import back_up


class Command(ServiceCommand):
    help = "Writes the database, stored files and secret key to one archive. `up` may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.tar.gz")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with failing_in_one_line("no backup was made"):
            path = Path(file).resolve()
            if not path.parent.is_dir() or (path.exists() and not path.is_file()):
                raise CommandError(f"{file} must be a file in a folder that exists.")
            with access.running_or_started():
                inventory = back_up(path)
        self.stdout.write(f"Backed up {report.summary(inventory)} to {path}.")
        if inventory.missing_files:
            self.stderr.write(report.missing_files(inventory))
