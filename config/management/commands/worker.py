import os
import warnings
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning

from config.celery import app
from config.management.base import ServiceCommand, spare_the_collector
from config.ops.heartbeats import announce_outbox_worker, announce_reply_worker, start_once_ready
from config.ops.pulse import add_pulse_option, pulse_while_consuming
from config.ops.workers import PoolPerQueue, run_beat, threads_by_queue
from retrieval.encoders.local import share_models


class Command(ServiceCommand):
    help = (
        "Runs a Celery worker on one queue or several: `replies` for the agent, `outbox` for "
        "webhooks and channels, `background` for documents and sweeps."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", nargs="+", choices=list(threads_by_queue()))
        parser.add_argument("--beat", action="store_true", help="also do `balcao beat`'s work")
        parser.add_argument(
            "--share-models",
            type=Path,
            metavar="SOCKET",
            help="for `balcao web --shared-models`; its folder must be private",
        )
        add_pulse_option(parser)

    def handle(self, *args: Any, queue: list[str], **options: Any) -> None:
        if pulse := options.get("pulse"):
            pulse_while_consuming(pulse)
        if socket := options.get("share_models"):
            share_models(socket)
        if options.get("beat"):
            start_once_ready("beat", run_beat)
        if "replies" in queue:
            announce_reply_worker()
        if "outbox" in queue:
            announce_outbox_worker()
        if queue == ["background"]:
            os.nice(10)  # on a small machine, replies get the processor first
        signals.worker_ready.connect(spare_the_collector)
        # Threads share one copy of the models. Celery's warning about root concerns pickle,
        # which it does not accept here.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        app.conf.worker_pool = PoolPerQueue
        if len(queue) > 1:  # the limit on fetched tasks is for all, so one queue could use it up
            app.conf["CELERY_WORKER_PREFETCH_MULTIPLIER"] = 0
        app.start(["--skip-checks", "--quiet", "worker", *_celery_options(queue)])


def _celery_options(queues: list[str]) -> list[str]:
    return [
        f"--queues={','.join(queues)}",
        f"--hostname={'-'.join(queues)}@%h",
        f"--concurrency={sum(threads_by_queue()[queue] for queue in queues)}",
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
    ]
