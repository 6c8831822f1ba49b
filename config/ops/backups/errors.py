import contextlib
import signal
from collections.abc import Iterator

from django.core.management import CommandError
from django.db import DatabaseError

from config.ops.launcher.errors import CannotStart
from tenants.postgres.roles import UnsafeRole


@contextlib.contextmanager
def failing_in_one_line(what: str) -> Iterator[None]:
    """It also makes SIGTERM unwind like Ctrl-C, so that drafts and servers are cleared away."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except (CommandError, CannotStart, UnsafeRole, OSError, DatabaseError) as error:
        cause = str(error).partition("\n")[0]  # the other lines may quote a row
        raise CommandError(f"{what}: {cause}") from error
    finally:
        signal.signal(signal.SIGTERM, earlier)
