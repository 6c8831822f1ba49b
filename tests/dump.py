"""What a dump of the database would show."""

from django.db import connections


def tables_holding(word):
    owner = connections["owner"]
    found = set()
    with owner.cursor() as cursor:
        for table in owner.introspection.table_names():
            cursor.execute(f"SELECT FROM {table} row WHERE row::text ILIKE %s", [f"%{word}%"])
            found |= {table} if cursor.rowcount else set()
    return found
