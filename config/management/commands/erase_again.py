from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from config.management.base import ServiceCommand
from config.ops.backups import report
from config.ops.backups.erasures import finding, noting, repeating
from config.ops.backups.errors import failing_in_one_line


class Command(ServiceCommand):
    help = "Erases whoever a restore brought back, by a record of erasures that turned up later."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "sources", nargs="+", metavar="SOURCE", help="an old home, a newer backup or its place"
        )

    def handle(self, *args: Any, sources: list[str], **options: Any) -> None:
        with failing_in_one_line("the erasures were not all repeated"):
            found = finding.find_named(list(map(str, sources)), settings.SECRET_KEY)
            count = repeating.repeat(found.erasures.values(), is_running=True)
            noting.keep_in_home()
        self.stdout.write(report.erasures(found, count))
        for warning in report.unread(found):
            self.stderr.write(warning)
