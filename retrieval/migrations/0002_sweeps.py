from django.db import migrations

from tenants.postgres.functions import cross_tenant_function


class Migration(migrations.Migration):
    dependencies = [("retrieval", "0001_initial")]

    operations = [
        # Larger vectors would be moved out of their rows, which makes an exact scan slow.
        migrations.RunSQL(
            "ALTER TABLE retrieval_embedding ALTER COLUMN vector SET STORAGE MAIN",
            migrations.RunSQL.noop,
        ),
        cross_tenant_function(
            "due_revisions(moment timestamptz)",
            ["organization_id", "id"],
            """
            SELECT organization_id, id FROM retrieval_revision WHERE work_due_at <= moment
            ORDER BY row_number() OVER (PARTITION BY organization_id ORDER BY size, id), size
            LIMIT 100
            """,
        ),
        cross_tenant_function(
            "due_remote_copies(moment timestamptz)",
            ["organization_id", "id"],
            """
            SELECT organization_id, id FROM retrieval_remotecopy WHERE work_due_at <= moment
            ORDER BY work_due_at LIMIT 100
            """,
        ),
    ]
