"""Telling a full disk from other faults, and stopping short of one.

PostgreSQL shuts down when its log does not fit, so what can be refused is refused earlier.
"""

import errno
import os
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import InterfaceError, OperationalError
from psycopg import errors

MEGABYTE = 1024 * 1024
# Files go first, so that messages still fit. The last is two segments of PostgreSQL's log.
KEPT_FROM_FILES = 64 * MEGABYTE
KEPT_FROM_MESSAGES = 32 * MEGABYTE


def free_bytes(folder: Path) -> int:
    """On the disk that holds it, or would hold it."""
    try:
        disk = os.statvfs(folder)
    except FileNotFoundError:
        return free_bytes(folder.parent)
    return disk.f_bavail * disk.f_frsize


def require_room(folder: Path, size: int = 0) -> None:
    if free_bytes(folder) - size < KEPT_FROM_FILES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))


def database_lacks_room() -> bool:
    """Only the embedded one's disk can be seen from here."""
    is_embedded = not os.environ.get("DATABASE_URL")
    return is_embedded and free_bytes(settings.HOME.postgres_data) < KEPT_FROM_MESSAGES


def readers_lack_room() -> bool:
    """A child that reads a file writes to a temporary one, and fails without saying why."""
    try:
        return free_bytes(Path(tempfile.gettempdir())) < KEPT_FROM_MESSAGES
    except FileNotFoundError:  # no folder would take even the probe that it writes
        return True


def is_for_want_of_room(error: BaseException) -> bool:
    if isinstance(error, errors.DiskFull):
        return True
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    if isinstance(error, OperationalError | InterfaceError) and database_lacks_room():
        return True  # a server that has shut down for it can no longer say why
    return error.__cause__ is not None and is_for_want_of_room(error.__cause__)
