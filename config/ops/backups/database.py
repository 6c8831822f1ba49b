"""What backup, restore and migration ask of the database, as its owner."""

from collections.abc import Iterable
from typing import Any

from django.db import connections
from django.db.migrations.loader import MigrationLoader

from tenants.postgres.roles import OWNER

MIGRATION_LOCK = 0x62616C63
# It exists from a restore's first write to its last, and names the files written so far.
RESTORE_JOURNAL = "balcao_unfinished_restore"
UNFINISHED_RESTORE = "a restore into this database has not finished. Run `balcao restore` again."

TABLES = """
    SELECT relname FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p')
      AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
"""


def run(statement: str, *parameters: Any) -> list[Any]:
    """The first column of whatever it returns."""
    with connections[OWNER].cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return [row[0] for row in cursor.fetchall()] if cursor.description else []


def tables() -> set[str]:
    return set(run(TABLES))


def holds_data() -> bool:
    roots = tables() & {"tenants_organization", "tenants_user"}
    return any(run(f"SELECT 1 FROM {table} LIMIT 1") for table in roots)


def restore_is_unfinished() -> bool:
    return RESTORE_JOURNAL in tables()


def keeps_results() -> bool:
    """Whether it has the tables of `config.models`, which it may lack before an upgrade."""
    return "config_backupresult" in tables()


def server_major() -> int:
    return int(run("SHOW server_version_num")[0]) // 10_000


def applied_migrations() -> list[str]:
    return run("SELECT app || '.' || name FROM django_migrations ORDER BY id")


def unknown_migrations(applied: Iterable[str]) -> list[str]:
    """Those that only a newer Balcão has."""
    known = set()
    for key, migration in MigrationLoader(None).disk_migrations.items():
        known |= {".".join(each) for each in [key, *migration.replaces]}
    return [name for name in applied if name not in known]
