"""Indexes again the passages with a verb such as "parcelamos", whose stem has changed."""

from typing import Any

from django.db import migrations

from retrieval.chunking import indexed_text
from retrieval.language.terms import passage_weights

AFFECTED = """
    SELECT chunk.id, chunk.organization_id, chunk.revision_id, revision.title, chunk.text
    FROM retrieval_chunk chunk JOIN retrieval_revision revision ON revision.id = chunk.revision_id
    WHERE chunk.id > %s AND revision.title || ' ' || chunk.text ~* 'mos([^a-z]|$)'
      AND EXISTS (SELECT FROM retrieval_posting WHERE chunk_id = chunk.id)
    ORDER BY chunk.id LIMIT 1000
"""
INSERT = """
    INSERT INTO retrieval_posting (chunk_id, organization_id, revision_id, term, weight)
    SELECT %s, %s, %s, * FROM unnest(%s::text[], %s::float8[])
"""


def index_again(apps: Any, schema_editor: Any) -> None:
    last = 0
    with schema_editor.connection.cursor() as cursor:
        while rows := cursor.execute(AFFECTED, [last]).fetchall():
            for last, organization, revision, title, text in rows:
                weights = passage_weights(indexed_text(title, text))
                cursor.execute("DELETE FROM retrieval_posting WHERE chunk_id = %s", [last])
                cursor.execute(
                    INSERT, [last, organization, revision, [*weights], [*weights.values()]]
                )


class Migration(migrations.Migration):
    dependencies = [("retrieval", "0007_edited_text")]

    operations = [migrations.RunPython(index_again, migrations.RunPython.noop)]
