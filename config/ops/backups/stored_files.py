"""The stored files that rows name, and which of them a backup has copied."""

from collections.abc import Iterator

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import FileField

from config.ops.backups import database
from config.ops.backups.archive import UPLOADS, Writer

# A retired revision's file goes at once, and its row later.
ONLY_WHERE = {"retrieval_revision": "document_id IS NOT NULL"}
BATCH = 500


def names_query() -> str:
    existing = database.tables()  # before an upgrade, some have yet to be made
    selects = [
        f"SELECT {field.column}::text AS name FROM {table} "
        f"WHERE {field.column} <> '' AND {ONLY_WHERE.get(table, 'true')}"
        for model in apps.get_models()
        if (table := model._meta.db_table) in existing and not model._meta.proxy
        for field in model._meta.concrete_fields
        if isinstance(field, FileField)
    ]
    return " UNION ".join(selects)


class Copier:
    """A stored file never changes. What was tried is kept in a table, so memory stays flat."""

    def __init__(self, archive: Writer) -> None:
        self._archive, self._named = archive, names_query()
        database.run("CREATE TEMPORARY TABLE tried (name text PRIMARY KEY, was_copied boolean)")

    def catch_up(self) -> bool:
        """Copies what this transaction's rows name besides. False if one of them was gone."""
        all_there = True
        for names in self._untried():
            copied = [self._copy(name) for name in names]
            database.run("INSERT INTO tried SELECT * FROM unnest(%s::text[], %s)", names, copied)
            all_there &= all(copied)
        return all_there

    def count(self) -> int:
        return database.run("SELECT count(*) FROM tried WHERE was_copied")[0]

    def missing(self) -> list[str]:
        return database.run(f"({self._named}) EXCEPT SELECT name FROM tried WHERE was_copied")

    def dropped(self) -> list[str]:
        return database.run(f"SELECT name FROM tried WHERE was_copied EXCEPT ({self._named})")

    def _untried(self) -> Iterator[list[str]]:
        database.run(f"DECLARE untried CURSOR FOR ({self._named}) EXCEPT SELECT name FROM tried")
        while names := database.run(f"FETCH {BATCH} FROM untried"):
            yield names

    def _copy(self, name: str) -> bool:
        try:
            stored = default_storage.open(name)
        except FileNotFoundError:
            return False
        with stored:  # once open, it can be read to its end even if it is deleted
            self._archive.add(UPLOADS + name, stored)
        return True
