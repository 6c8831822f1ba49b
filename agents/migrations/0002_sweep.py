from django.db import migrations

from tenants.postgres.functions import cross_tenant_function


class Migration(migrations.Migration):
    dependencies = [("agents", "0001_initial"), ("inbox", "0001_initial")]

    operations = [
        cross_tenant_function(
            "overdue_replies(moment timestamptz)",
            ["organization_id", "id"],
            """
            SELECT organization_id, id FROM inbox_conversation
            WHERE reply_due_at <= moment AND (lease_token IS NULL OR lease_expires_at < moment)
            ORDER BY reply_due_at LIMIT 500
            """,
        ),
    ]
