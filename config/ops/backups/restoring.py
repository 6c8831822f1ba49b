"""Loading a backup into an empty instance, whole or not at all."""

import contextlib
from collections.abc import Collection
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections, transaction

from config.ops.backups import archive, clients, database
from config.ops.backups.archive import Contents
from config.ops.backups.database import RESTORE_JOURNAL, run
from config.ops.backups.erasures import record, repeating
from config.ops.backups.erasures.record import Erasure
from inbox.channels.email.incoming.fetching import note_restore
from inbox.models import ChannelAccount, Delivery, Dispatch, UnseenReply
from tenants.postgres.roles import OWNER, check_owner, prepare_app_role

RESTORE_LOCK = database.MIGRATION_LOCK + 1
BATCH = 500


def read(path: Path, shown: str = "") -> Contents:
    contents = archive.verify(path, shown)
    if newer := database.unknown_migrations(contents.manifest.migrations):
        raise CommandError(
            f"a newer Balcão made it (it has the migration {newer[0]!r}). Install that one first."
        )
    return contents


def restore(path: Path, contents: Contents, erasures: Collection[Erasure] = ()) -> int:
    """Returns how many of the erasures found someone in the backup."""
    check_owner()
    # Migrating closes the usual connection, and the lock must outlast that.
    with contextlib.closing(connections.create_connection(OWNER)) as holder:
        cursor = holder.cursor()
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [RESTORE_LOCK])
        if not cursor.fetchone()[0]:
            raise CommandError("another restore into this database is running.")
        _check_empty()
        prepare_app_role()
        psql = clients.find("psql", at_least=contents.manifest.pg_dump_version)
        _clear()
        try:
            return _fill(path, contents, psql, erasures)
        except BaseException:
            connections[OWNER].close()
            with contextlib.suppress(DatabaseError):  # the journal stays, for the next attempt
                _clear()
            raise


def _check_empty() -> None:
    sessions = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = %s"
    if run(sessions, settings.DATABASES["default"]["USER"]):
        raise CommandError("Balcão is running on this database. Stop it, and use an empty one.")
    if database.restore_is_unfinished():
        return
    ours = connections[OWNER].introspection.django_table_names(include_views=False)
    others = database.tables() - {*ours, "django_migrations"}
    if others or database.holds_data():
        raise CommandError(
            "this instance is not empty. Use a new BALCAO_HOME, or with your own servers a new "
            "database, and restore before the first `balcao up`."
        )


def _fill(path: Path, contents: Contents, psql: str, erasures: Collection[Erasure]) -> int:
    run(f"CREATE TABLE {RESTORE_JOURNAL} (name text PRIMARY KEY)")
    dropped = {archive.UPLOADS + name for name in contents.inventory.dropped_files}
    for name, size, content in archive.members(path):
        if name == archive.DUMP:
            clients.load(psql, content)
        elif name.startswith(archive.UPLOADS) and name not in dropped:
            _store(name.removeprefix(archive.UPLOADS), size, content)
    call_command("migrate", verbosity=0, skip_checks=True, restoring=True)
    _doubt_unsent_messages()
    run(f"ANALYZE {_listed(database.tables())}")  # a dump has no statistics for the planner
    erased = _erase_again(erasures, contents.secrets.get("secret_key", settings.SECRET_KEY))
    settings.HOME.adopt_secrets(contents.secrets)
    run(f"DROP TABLE {RESTORE_JOURNAL}")
    return erased


def _erase_again(erasures: Collection[Erasure], secret_key: str) -> int:
    try:
        erased = repeating.repeat(erasures, is_running=False)
    finally:
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]  # or we would pass for a running Balcão
    if erasures:
        record.copy_to_home(record.in_database(OWNER), secret_key)
    return erased


def _store(name: str, size: int, content: IO[bytes]) -> None:
    if default_storage.exists(name):  # as in a bucket that outlived its database
        if default_storage.size(name) != size:
            raise CommandError(f"the storage holds another file named {name!r}. Use an empty one.")
        return
    run(f"INSERT INTO {RESTORE_JOURNAL} VALUES (%s)", name)
    with archive.spooled(content) as copy:
        default_storage.save(name, File(copy))


def _doubt_unsent_messages() -> None:
    """They may have left after the backup. Like a dead worker's, they end as unknown."""
    waiting = Dispatch.objects.using(OWNER).filter(status=Delivery.PENDING, webhook=None)
    waiting.update(is_claimed=True)
    UnseenReply.objects.using(OWNER).update(may_have_left=True)
    note_restore(ChannelAccount.objects.using(OWNER))


@transaction.atomic(OWNER)
def _clear() -> None:
    """Drops empty tables, or whatever an unfinished restore made."""
    run("SELECT pg_advisory_xact_lock(%s)", database.MIGRATION_LOCK)  # a killed one's psql has it
    if database.restore_is_unfinished():
        run(f"DECLARE written CURSOR FOR SELECT name FROM {RESTORE_JOURNAL}")
        while names := run(f"FETCH {BATCH} FROM written"):
            for name in names:
                default_storage.delete(name)
        run("CLOSE written")
    if tables := database.tables():
        run(f"DROP TABLE {_listed(tables)} CASCADE")
    ours = "SELECT oid::regprocedure::text FROM pg_proc WHERE starts_with(proname, 'balcao_')"
    if functions := run(ours):
        run(f"DROP FUNCTION {', '.join(functions)}")


def _listed(tables: set[str]) -> str:
    return ", ".join(map(connections[OWNER].ops.quote_name, tables))
