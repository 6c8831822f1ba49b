from django.db import connection


def release_connection() -> None:
    """Returns this thread's connection to the pool before slow work. The next query takes one."""
    if not connection.in_atomic_block:
        connection.close()
