"""A backup of one moment, taken while the instance goes on working."""

import contextlib
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connections, transaction
from django.utils import timezone

from config.ops.backups import archive, clients, database, status
from config.ops.backups.archive import Inventory, Manifest
from config.ops.backups.encryption import Scratch
from config.ops.backups.erasures import record
from config.ops.backups.places import drafting
from config.ops.backups.stored_files import Copier
from tenants.lib.disk import require_room
from tenants.postgres.roles import OWNER, check_owner

MOMENTS_TRIED = 5
# An erasure deletes its files just before it commits.
SETTLING_SECONDS = 0.5


def back_up(path: Path) -> Inventory:
    check_backable()
    began_at = timezone.now()
    with drafting(path) as file:
        inventory = write(file, path.parent)
    # The backup is good even if a full disk keeps the database from noting it.
    with contextlib.closing(connections[OWNER]), contextlib.suppress(DatabaseError):
        if database.keeps_results():
            missing = len(inventory.missing_files)
            status.note_success(status.Kind.TO_A_FILE, began_at, str(path), missing, OWNER)
    return inventory


def check_backable() -> None:
    check_owner()
    if database.restore_is_unfinished():
        raise CommandError(database.UNFINISHED_RESTORE)
    if "tenants_organization" not in database.tables():
        raise CommandError("this database has not been set up, so there is nothing to back up.")


def write(file: IO[bytes], folder: Path) -> Inventory:
    """The dump waits in the folder, since a tar needs its size first."""
    pg_dump = clients.find("pg_dump", at_least=[database.server_major()])
    with (
        contextlib.closing(connections[OWNER]),  # which frees the lock and the copier's table
        archive.writing_to(file, folder) as writer,
        contextlib.closing(Scratch(folder)) as dump,
    ):
        database.run("SELECT pg_advisory_lock_shared(%s)", database.MIGRATION_LOCK)
        writer.add_json(archive.MANIFEST, _manifest(pg_dump).model_dump())
        secrets = settings.HOME.portable_secrets() | {"secret_key": settings.SECRET_KEY}
        writer.add_json(archive.SECRETS, secrets)
        if database.keeps_results():
            _add_erasures(writer)
        copier = Copier(writer)
        with _moment_with_its_files(copier):
            with dump.writing(before_write=lambda: require_room(folder)) as output:
                dump_bytes = clients.dump(pg_dump, output)
            organizations = database.run("SELECT count(*) FROM tenants_organization")[0]
            missing, dropped = copier.missing(), copier.dropped()
        with dump.reading() as content:
            writer.add(archive.DUMP, content, dump_bytes)
        inventory = Inventory(
            organizations=organizations,
            dump_bytes=dump_bytes,
            files=copier.count(),
            missing_files=missing,
            dropped_files=dropped,
        )
        writer.add_json(archive.INVENTORY, inventory.model_dump())
    return inventory


def _add_erasures(writer: archive.Writer) -> None:
    """The dump has them too, but a restore of an older backup reads only this far."""
    known = record.in_database(OWNER)
    writer.add_json(archive.ERASURES, known.model_dump(mode="json"))
    with contextlib.suppress(OSError):  # a backup is the way out of a full or read-only home
        record.copy_to_home(known, settings.SECRET_KEY)


@contextlib.contextmanager
def _moment_with_its_files(copier: Copier) -> Iterator[None]:
    """A transaction whose rows' files are all in the archive, if the storage has them.

    A file deleted before its turn has lost its row by a later moment, and that one has only the
    few files added meanwhile to copy.
    """
    for tries_left in reversed(range(MOMENTS_TRIED)):
        with transaction.atomic(OWNER):
            database.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            database.run("SET LOCAL idle_in_transaction_session_timeout = 0")
            if copier.catch_up() or not tries_left:
                yield
                return
        time.sleep(SETTLING_SECONDS)


def _manifest(pg_dump: str) -> Manifest:
    return Manifest(
        created_at=timezone.now().isoformat(),
        balcao_version=version("balcao"),
        pg_dump_version=clients.version_of(pg_dump),
        migrations=database.applied_migrations(),
    )
