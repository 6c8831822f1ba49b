"""A file that a worker or beat keeps fresh while its own loop turns, for `config.probe` to read."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from celery import bootsteps, signals
from django.core.management import CommandError

from config.celery import app

PULSE_SECONDS = 5


def add_pulse_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pulse", type=Path, metavar="FILE", help="keep it fresh, for `python -m config.probe`"
    )


def pulse_while_consuming(file: Path) -> None:
    """The timer belongs to the loop that takes tasks, which stands still without the broker."""
    _clear(file)

    class Pulse(bootsteps.StartStopStep):
        requires = ["celery.worker.consumer.tasks:Tasks"]
        timer: Any = None

        def start(self, consumer: Any) -> None:
            self.timer = consumer.timer.call_repeatedly(PULSE_SECONDS, file.touch)

        def stop(self, consumer: Any) -> None:
            if self.timer:
                self.timer.cancel()

    app.steps["consumer"].add(Pulse)


def pulse_while_sending(file: Path) -> None:
    """Beat sends a sweep every two seconds."""
    _clear(file)
    signals.after_task_publish.connect(lambda **kwargs: file.touch(), weak=False)


def _clear(file: Path) -> None:
    """A restarted container still has the last process's file."""
    try:
        file.touch()
        file.unlink()
    except OSError as error:
        raise CommandError(f"cannot write {file}: {error.strerror}") from error
