import sys
from typing import Any

from config.management.base import ServiceCommand
from config.ops.doctor.examination import examine


class Command(ServiceCommand):
    help = "Checks services, versions, models and settings, and says what to fix."

    def handle(self, *args: Any, **options: Any) -> None:
        styles = {"ok": self.style.SUCCESS, "warning": self.style.WARNING}
        problems = 0
        for finding in examine():
            level = styles.get(finding.level, self.style.ERROR)(f"{finding.level:8}")
            self.stdout.write(f"{level} {finding.topic:11} {finding.text}")
            problems += finding.level == "problem"
        self.stdout.write(f"\n{problems} problem(s) to fix." if problems else "\nNo problems.")
        if problems:
            sys.exit(1)
