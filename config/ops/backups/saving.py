"""A backup of one moment, taken while the instance goes on working."""

import contextlib
import tempfile
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connections, transaction
from django.utils import timezone

from config.ops.backups import archive, clients, database
from config.ops.backups.archive import Inventory, Manifest
from config.ops.backups.stored_files import Copier
from tenants.postgres.roles import OWNER, check_owner

MOMENTS_TRIED = 5
# An erasure deletes its files just before it commits.
SETTLING_SECONDS = 0.5


def back_up(path: Path) -> Inventory:
    check_owner()
    if database.restore_is_unfinished():
        raise CommandError(database.UNFINISHED_RESTORE)
    if "tenants_organization" not in database.tables():
        raise CommandError("this database has not been set up, so there is nothing to back up.")
    pg_dump = clients.find("pg_dump", at_least=[database.server_major()])
    with (
        contextlib.closing(connections[OWNER]),  # which frees the lock and the copier's table
        archive.writing(path) as writer,
        tempfile.TemporaryFile(dir=path.parent) as dump,  # a tar needs its size first
    ):
        database.run("SELECT pg_advisory_lock_shared(%s)", database.MIGRATION_LOCK)
        writer.add_json(archive.MANIFEST, _manifest(pg_dump).model_dump())
        secrets = settings.HOME.portable_secrets() | {"secret_key": settings.SECRET_KEY}
        writer.add_json(archive.SECRETS, secrets)
        copier = Copier(writer)
        with _moment_with_its_files(copier):
            clients.dump(pg_dump, dump)
            organizations = database.run("SELECT count(*) FROM tenants_organization")[0]
            missing, dropped = copier.missing(), copier.dropped()
        inventory = Inventory(
            organizations=organizations,
            dump_bytes=writer.add(archive.DUMP, dump),
            files=copier.count(),
            missing_files=missing,
            dropped_files=dropped,
        )
        writer.add_json(archive.INVENTORY, inventory.model_dump())
    return inventory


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
