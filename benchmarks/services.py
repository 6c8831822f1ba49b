"""A benchmark's command line, and a PostgreSQL and Valkey of its own."""

import argparse
import site
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections

from config.ops.launcher import servers
from config.ops.launcher.supervisor import Supervisor
from tests.environment import isolate


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, metavar="DATA", help="holds retrieval/SET/corpus.jsonl")
    parser.add_argument("--home", type=Path, help="keeps the loaded database here between runs")
    parser.add_argument("--libraries", type=Path, help="where requirements.txt was installed")
    return parser


@contextmanager
def running(options: argparse.Namespace) -> Iterator[None]:
    """Sets Django up, so modules that import models can only be imported inside it."""
    if options.libraries:
        # Last on the path: the product keeps its own versions, of pgvector above all.
        site.addsitedir(str(options.libraries))
    with ExitStack() as stack:
        home = options.home or stack.enter_context(tempfile.TemporaryDirectory(prefix="balcao-"))
        isolate(
            BALCAO_HOME=str(home),
            BALCAO_LOG_LEVEL="WARNING",
            DJANGO_SETTINGS_MODULE="config.settings",
        )
        django.setup()
        supervisor = Supervisor(settings.HOME)
        stack.callback(_stop, supervisor)
        servers.start_postgres(settings.HOME, supervisor)
        servers.start_valkey(settings.HOME, supervisor)
        call_command("migrate", verbosity=0, skip_checks=True)
        _fetch_models()
        yield


def _fetch_models() -> None:
    from retrieval.encoders.choice import fetch_model

    fetch_model(settings.EMBEDDING_MODEL)
    fetch_model(settings.RERANKER_MODEL)


def _stop(supervisor: Supervisor) -> None:
    connections.close_all()
    connection.close_pool()
    supervisor.stop()
    servers.remove_sockets(settings.HOME)
