"""Reaching the database whether or not `up` runs."""

import contextlib
from collections.abc import Iterator

from django.conf import settings
from django.core.management import CommandError
from django.db import connections
from filelock import Timeout

from config.home import uses_embedded_database
from config.ops.launcher import servers


@contextlib.contextmanager
def running_or_started() -> Iterator[None]:
    home = settings.HOME
    if not uses_embedded_database() or servers.postgres_is_listening(home):
        yield
    elif not home.postgres_data.exists():
        raise CommandError(f"{home.path} holds no database. Is BALCAO_HOME right?")
    else:
        with ours_alone(if_taken="the database is starting or stopping. Try again in a moment."):
            yield


@contextlib.contextmanager
def ours_alone(*, if_taken: str) -> Iterator[None]:
    """`up` cannot start meanwhile."""
    home = settings.HOME
    home.create()
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(home.lock())
        except Timeout:
            raise CommandError(if_taken) from None
        if uses_embedded_database():
            stack.enter_context(servers.postgres_alone(home))
        stack.callback(connections.close_all)
        yield
