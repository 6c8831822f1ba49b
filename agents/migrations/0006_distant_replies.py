from django.db import migrations

from tenants.postgres.functions import cross_tenant_function


class Migration(migrations.Migration):
    dependencies = [("agents", "0005_learning_sweeps")]

    operations = [
        cross_tenant_function(
            "replies_drawing_near(moment timestamptz, horizon timestamptz, distant interval)",
            ["organization_id", "id", "due_at_ms"],
            """
            SELECT organization_id, id, ceil(extract(epoch FROM reply_due_at) * 1000)::bigint
            FROM inbox_conversation
            WHERE reply_due_at > moment AND reply_due_at <= horizon AND lease_token IS NULL
            AND reply_due_at - last_asked_at > distant
            ORDER BY reply_due_at LIMIT 500
            """,
        ),
    ]
