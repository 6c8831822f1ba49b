"""The SQL functions. Each is defined in a `.sql` file beside the module that calls it.

Most look across tenants, as the owner, and so return only ids and times.
"""

from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection, connections, migrations, transaction

APPS_WITH_FUNCTIONS = ("agents", "audit", "config", "inbox", "retrieval", "tenants")
OWNERS_FUNCTIONS = """
    SELECT oid::regprocedure::text FROM pg_proc WHERE prosecdef AND starts_with(proname, 'balcao_')
"""


def function_files() -> list[Path]:
    folders = [Path(apps.get_app_config(label).path) for label in APPS_WITH_FUNCTIONS]
    return sorted(file for folder in folders for file in folder.rglob("*.sql"))


def install_functions(using: str) -> None:
    """`balcao migrate` calls it once the tables are up to date."""
    with transaction.atomic(using), connections[using].cursor() as cursor:
        for file in function_files():
            cursor.execute(file.read_text(encoding="utf-8"))
        # A new function may be called by anyone, until told otherwise.
        cursor.execute(OWNERS_FUNCTIONS)
        for (function,) in cursor.fetchall():
            cursor.execute(f"REVOKE ALL ON FUNCTION {function} FROM PUBLIC")


def cross_tenant_function(signature: str, columns: list[str], query: str) -> migrations.RunSQL:
    """For released migrations, whose versions of the functions the `.sql` files then replace."""
    returned = ", ".join(f"{column} bigint" for column in columns)
    return migrations.RunSQL(
        f"""
        CREATE FUNCTION balcao_{signature} RETURNS TABLE ({returned})
        LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp
        AS $$ {query} $$;
        REVOKE ALL ON FUNCTION balcao_{signature} FROM PUBLIC;
        """,
        f"DROP FUNCTION balcao_{signature}",
    )


def across_tenants(function: str, *arguments: Any) -> list[tuple[int, ...]]:
    return _select("*", function, arguments)


def count_across_tenants(function: str, *arguments: Any) -> int:
    return _select("count(*)", function, arguments)[0][0]


def _select(columns: str, function: str, arguments: tuple[Any, ...]) -> list[tuple[int, ...]]:
    with connection.cursor() as cursor:
        placeholders = ", ".join(["%s"] * len(arguments))
        cursor.execute(f"SELECT {columns} FROM balcao_{function}({placeholders})", arguments)
        return list(cursor.fetchall())
