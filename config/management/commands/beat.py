from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from config.celery import app
from config.management.base import ServiceCommand
from config.ops.pulse import add_pulse_option, pulse_while_sending


class Command(ServiceCommand):
    help = "Runs Celery Beat, which sends the periodic sweeps. One is enough for any size."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_pulse_option(parser)

    def handle(self, *args: Any, pulse: Path | None = None, **options: Any) -> None:
        if pulse:
            pulse_while_sending(pulse)
        app.start(["--skip-checks", "--quiet", "beat"])
