import os
import warnings
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings

from config.celery import app
from config.management.base import ServiceCommand
from config.ops.heartbeats import announce_outbox_worker, announce_reply_worker
from config.ops.pulse import add_pulse_option, pulse_while_consuming

BACKGROUND_THREADS = 4
# These only claim work: each external request runs on a thread of its own.
OUTBOX_THREADS = 4


class Command(ServiceCommand):
    help = (
        "Runs a Celery worker: `replies` for the agent, `outbox` for webhooks and channels, "
        "`background` for documents and sweeps."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=["replies", "outbox", "background"])
        add_pulse_option(parser)

    def handle(self, *args: Any, queue: str, pulse: Path | None = None, **options: Any) -> None:
        if pulse:
            pulse_while_consuming(pulse)
        if queue == "replies":
            threads = settings.REPLY_THREADS
            announce_reply_worker()
        elif queue == "outbox":
            threads = OUTBOX_THREADS
            announce_outbox_worker()
        else:
            threads = BACKGROUND_THREADS
            os.nice(10)  # on a small machine, replies get the processor first
        # Threads share one copy of the models. Celery's warning about root concerns pickle,
        # which it does not accept here.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        app.start(
            [
                "--skip-checks",
                "--quiet",
                "worker",
                f"--queues={queue}",
                f"--hostname={queue}@%h",
                "--pool=threads",
                f"--concurrency={threads}",
                "--without-gossip",
                "--without-mingle",
                "--without-heartbeat",
            ]
        )
