"""Querysets as finished SQL. It can be kept, and pages that need the same text share one run."""

from collections.abc import Iterable
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import QuerySet

Results = dict[str, list[Any]]


def sql_of(rows: QuerySet[Any]) -> str:
    # Django would raise for a filter that nothing can pass, such as that of a member of no site.
    compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS, elide_empty=False)
    return str(connection.ops.compose_sql(*compiler.as_sql()))  # type: ignore[attr-defined]


def count_of(rows: QuerySet[Any]) -> str:
    return f"SELECT count(*) FROM ({sql_of(rows)}) counted"


def run_together(statements: Iterable[str]) -> Results:
    """The rows of each, in one round trip."""
    results: Results = {statement: [] for statement in statements}
    if results:
        with connection.cursor() as cursor:
            cursor.execute("; ".join(results))
            for statement in results:
                results[statement] = cursor.fetchall()
                cursor.nextset()
    return results
