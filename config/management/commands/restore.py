import os
from argparse import ArgumentParser
from datetime import datetime
from typing import Any

from django.conf import settings

from config.management.base import ServiceCommand
from config.ops.backups import access, report, restoring
from config.ops.backups.erasures import finding
from config.ops.backups.errors import failing_in_one_line
from config.ops.backups.places import place_and_name

ANOTHER_KEY = (
    "Warning: BALCAO_SECRET_KEY is not the backup's key, so logins would end and channels', "
    "webhooks' and providers' secrets could not be read. Before starting, unset it or set it to "
    "secret_key in {}."
)


class Command(ServiceCommand):
    help = "Loads a backup into an empty instance, with `up` not running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a path, or s3://BUCKET/KEY")
        parser.add_argument(
            "--erasures",
            action="append",
            default=[],
            metavar="SOURCE",
            help="where else the record of erasures is: the old home, a newer backup or its place",
        )

    def handle(self, *args: Any, file: str, erasures: list[str], **options: Any) -> None:
        home, file = settings.HOME.path, str(file)
        running = f"Balcão is running on {home}. Stop it, and use a new BALCAO_HOME."
        with failing_in_one_line("nothing was restored"):
            place, name = place_and_name(file)
            with place.fetching(name) as path:
                contents = restoring.read(path, file)
                secret_key = contents.secrets.get("secret_key", settings.SECRET_KEY)
                found = finding.find_named(list(map(str, erasures)), secret_key)
                made_at = datetime.fromisoformat(contents.manifest.created_at)
                finding.find_around(file, made_at, secret_key, found)
                with access.ours_alone(if_taken=running):
                    repeated = restoring.restore(path, contents, found.erasures.values())
        summary, moment = report.summary(contents.inventory), contents.manifest.created_at
        self.stdout.write(f"Restored {summary} from the backup of {moment}.")
        if found.written_at:
            self.stdout.write(report.erasures(found, repeated))
        else:
            self.stderr.write(report.NO_RECORD)
        for warning in report.unread(found):
            self.stderr.write(warning)
        if contents.inventory.missing_files:
            self.stderr.write(report.missing_files(contents.inventory))
        if os.environ.get("BALCAO_SECRET_KEY") not in (
            None,
            "",
            contents.secrets.get("secret_key"),
        ):
            self.stderr.write(ANOTHER_KEY.format(home / "secrets.json"))
