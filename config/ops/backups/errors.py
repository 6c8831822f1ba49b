import contextlib
import signal
from collections.abc import Iterator

from django.core.management import CommandError
from django.db import DatabaseError

from config.ops.launcher.errors import CannotStart
from tenants.lib.disk import is_for_want_of_room
from tenants.postgres.roles import UnsafeRole

EXPECTED = (CommandError, CannotStart, UnsafeRole, OSError, DatabaseError)


def cause_of(error: Exception) -> str:
    if is_for_want_of_room(error):
        return "the disk is full, or would be. Free some space."
    return str(error).partition("\n")[0]  # the other lines may quote a row


@contextlib.contextmanager
def failing_in_one_line(what: str) -> Iterator[None]:
    """It also makes SIGTERM unwind like Ctrl-C, so that drafts and servers are cleared away."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except EXPECTED as error:
        raise CommandError(f"{what}: {cause_of(error)}") from error
    finally:
        signal.signal(signal.SIGTERM, earlier)
