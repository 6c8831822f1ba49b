"""Named locks that last until the transaction ends, or its process dies."""

from django.db import connection


def lock(name: str, *, shared: bool = False) -> None:
    _call("pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock", name)


def try_lock(name: str) -> bool:
    return bool(_call("pg_try_advisory_xact_lock", name))


def _call(function: str, name: str) -> object:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        return cursor.fetchone()[0]
