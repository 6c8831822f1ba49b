import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from config.management.base import ServiceCommand
from config.ops.backups import access, report, restoring
from config.ops.backups.errors import failing_in_one_line

ANOTHER_KEY = (
    "Warning: BALCAO_SECRET_KEY is not the backup's key, so logins would end and channels', "
    "webhooks' and providers' secrets could not be read. Before starting, unset it or set it to "
    "secret_key in {}."
)


class Command(ServiceCommand):
    help = "Loads a backup into an empty instance, with `up` not running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.tar.gz")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        home = settings.HOME.path
        running = f"Balcão is running on {home}. Stop it, and use a new BALCAO_HOME."
        with failing_in_one_line("nothing was restored"):
            contents = restoring.read(file)
            with access.ours_alone(if_taken=running):
                restoring.restore(file, contents)
        summary, moment = report.summary(contents.inventory), contents.manifest.created_at
        self.stdout.write(f"Restored {summary} from the backup of {moment}.")
        if contents.inventory.missing_files:
            self.stderr.write(report.missing_files(contents.inventory))
        if os.environ.get("BALCAO_SECRET_KEY") not in (
            None,
            "",
            contents.secrets.get("secret_key"),
        ):
            self.stderr.write(ANOTHER_KEY.format(home / "secrets.json"))
