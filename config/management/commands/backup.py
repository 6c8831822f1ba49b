import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from config.management.base import ServiceCommand
from config.ops.backups import access, planned, report, schedule
from config.ops.backups.archive import Inventory
from config.ops.backups.errors import failing_in_one_line
from config.ops.backups.plan import S3
from config.ops.backups.saving import back_up
from tenants.postgres.roles import check_owner

CHECK_SECONDS = 20


class Command(ServiceCommand):
    help = (
        "Writes the database, stored files and secret key to one archive, which is encrypted if "
        "BALCAO_BACKUP_PASSPHRASE is set. `up` may be running."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument(
            "file",
            nargs="?",
            metavar="FILE",
            help="without it, the backup goes to BALCAO_BACKUP_TO, where old ones are pruned",
        )
        choice.add_argument("--if-due", action="store_true", help="only if the schedule says so")
        choice.add_argument(
            "--repeat", action="store_true", help="keep the schedule, which `up` does by itself"
        )

    def handle(
        self, *args: Any, file: str | None, if_due: bool, repeat: bool, **options: Any
    ) -> None:
        with failing_in_one_line("no backup was made" if file else "the backup did not finish"):
            if file:
                self._to_file(str(file))
            elif settings.BACKUP_PLAN is None:
                raise CommandError("name a FILE, or set BALCAO_BACKUP_TO.")
            elif repeat:
                self._repeat()
            else:
                with access.running_or_started():
                    made = planned.carry_out(settings.BACKUP_PLAN, only_if_due=if_due)
                if made:
                    self._report(*made)

    def _to_file(self, file: str) -> None:
        if file.startswith(S3):
            raise CommandError("for a bucket, set BALCAO_BACKUP_TO and name no FILE.")
        path = Path(file).resolve()
        if not path.parent.is_dir() or (path.exists() and not path.is_file()):
            raise CommandError(f"{file} must be a file in a folder that exists.")
        with access.running_or_started():
            self._report(str(path), back_up(path))

    def _repeat(self) -> None:
        check_owner()
        while True:
            schedule.keep()
            time.sleep(CHECK_SECONDS)

    def _report(self, address: str, inventory: Inventory) -> None:
        how = "encrypted" if settings.BACKUP_PASSPHRASE else "not encrypted"
        self.stdout.write(f"Backed up {report.summary(inventory)} to {address} ({how}).")
        if inventory.missing_files:
            self.stderr.write(report.missing_files(inventory))
