from typing import Any

from django.db import connection

from retrieval.search.request import Audience


def select(audience: Audience, sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    """Runs a query in which {visible} stands for the audience's condition on `document`."""
    with connection.cursor() as cursor:
        cursor.execute(
            sql.replace("{visible}", audience.condition()), audience.parameters() | parameters
        )
        return list(cursor.fetchall())
