"""The owner's few functions that look across tenants. They return only ids, versions and times."""

from typing import Any

from django.db import connection, migrations


def cross_tenant_function(signature: str, columns: list[str], query: str) -> migrations.RunSQL:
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
