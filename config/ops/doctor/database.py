from typing import Any

import psycopg
from django.conf import settings
from django.db import connection, connections

from config.home import uses_embedded_database
from config.ops.backups.database import RESTORE_JOURNAL, TABLES, unknown_migrations
from config.ops.backups.upgrades import pending_migrations
from config.ops.doctor.findings import Findings, first_line, ok, problem, some, warning
from config.ops.launcher.programs import POSTGRES_MAJOR
from config.ops.launcher.servers import postgres_is_listening
from tenants.postgres.roles import OWNER

OLDEST_POSTGRES = 14
OLDEST_PGVECTOR = [0, 8]
MIGRATE = "Run `balcao migrate`, or restart `balcao up`."
VARIABLES = {OWNER: "DATABASE_ADMIN_URL", "default": "DATABASE_URL"}


def column(query: str, *parameters: Any) -> list[Any]:
    """As the app's role, since a web or worker machine need not have the owner's URL."""
    with connection.cursor() as cursor:
        cursor.execute(query, parameters or None)
        return [row[0] for row in cursor.fetchall()]


def server() -> Findings:
    home = settings.HOME
    if uses_embedded_database() and not postgres_is_listening(home):
        state = "is not running in" if home.postgres_data.exists() else "has not been set up in"
        yield problem("database", f"It {state} {home.path}. Run `balcao up`, or set BALCAO_HOME.")
        return
    for alias in [alias for alias in VARIABLES if alias in settings.DATABASES]:
        try:  # the pool would only say that it timed out
            parameters = connections[alias].get_connection_params()
            parameters["connect_timeout"] = 3
            psycopg.connect(**parameters).close()
        except psycopg.Error as error:
            source = home.path / "secrets.json" if uses_embedded_database() else VARIABLES[alias]
            first = " `balcao migrate` creates the app's role." if alias == "default" else ""
            yield problem("database", f"{first_line(error)}. Check the server and {source}.{first}")
            return
    yield from _versions()


def _versions() -> Findings:
    major, minor = divmod(int(column("SHOW server_version_num")[0]), 10_000)
    name = f"PostgreSQL {major}.{minor}"
    if major < OLDEST_POSTGRES:
        yield problem("database", f"{name} is too old. Use {OLDEST_POSTGRES} or later.")
        return
    if column("SHOW server_encoding") != ["UTF8"]:
        yield problem("database", "Its encoding is not UTF8. Create one with ENCODING 'UTF8'.")
    elif uses_embedded_database() and major < POSTGRES_MAJOR:
        move = f"To move to {POSTGRES_MAJOR}, back up and restore into a new BALCAO_HOME."
        yield warning("database", f"{name} made this home's data, and stays in use. {move}")
    else:
        yield ok("database", name)

    versions = column(
        "SELECT coalesce(installed_version, default_version) FROM pg_available_extensions "
        "WHERE name = 'vector'"
    )
    if not versions:
        yield problem("pgvector", "The server lacks it. Install pgvector 0.8 or later there.")
    elif [int(part) for part in versions[0].split(".")[:2]] < OLDEST_PGVECTOR:
        update = "Install 0.8 or later, then run: ALTER EXTENSION vector UPDATE"
        yield problem("pgvector", f"{versions[0]} is too old. {update}")
    else:
        yield ok("pgvector", versions[0])


def schema() -> Findings:
    tables = column(TABLES)
    if RESTORE_JOURNAL in tables:
        yield problem("migrations", "A restore has not finished. Run `balcao restore` again.")
    elif "django_migrations" not in tables:
        yield problem("migrations", f"None has been applied. {MIGRATE}")
    elif not column("SELECT has_table_privilege('django_migrations', 'SELECT')")[0]:
        yield problem("migrations", f"The app's role has not been granted its rights. {MIGRATE}")
    elif pending := pending_migrations("default"):
        yield problem("migrations", f"Pending: {some(pending)}. {MIGRATE}")
    elif newer := unknown_migrations(column("SELECT app || '.' || name FROM django_migrations")):
        way_back = "Install it again, or restore a backup from before it."
        yield problem("migrations", f"A newer Balcão applied {some(newer)}. {way_back}")
    else:
        yield ok("migrations", "All applied")
