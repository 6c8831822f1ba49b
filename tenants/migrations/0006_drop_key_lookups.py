from importlib import import_module

from django.db import migrations


def undone(migration: str) -> migrations.RunSQL:
    """The opposite of that migration's first operation, which made a function."""
    made = import_module(f"tenants.migrations.{migration}").Migration.operations[0]
    return migrations.RunSQL(made.reverse_sql, made.sql)


class Migration(migrations.Migration):
    dependencies = [("tenants", "0005_key_versions")]

    operations = [undone("0002_lookups"), undone("0005_key_versions")]
