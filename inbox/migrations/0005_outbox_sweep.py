from django.db import migrations

from tenants.postgres.functions import cross_tenant_function


class Migration(migrations.Migration):
    dependencies = [("inbox", "0004_outbox_and_channels")]

    operations = [
        cross_tenant_function(
            "account_by_path_key(wanted text)",
            ["organization_id", "id"],
            """
            SELECT organization_id, id FROM inbox_channelaccount
            WHERE path_key = wanted
            """,
        ),
        cross_tenant_function(
            "due_destinations(moment timestamptz)",
            ["organization_id", "webhook_id", "account_id"],
            """
            SELECT DISTINCT organization_id, webhook_id, account_id FROM inbox_dispatch
            WHERE due_at <= moment
            """,
        ),
        cross_tenant_function(
            "unconfirmed_dispatches(moment timestamptz)",
            ["organization_id", "id"],
            """
            SELECT organization_id, id FROM inbox_dispatch
            WHERE alert_at <= moment ORDER BY alert_at LIMIT 100
            """,
        ),
        cross_tenant_function(
            "accounts_with_arrivals(moment timestamptz)",
            ["organization_id", "account_id"],
            "SELECT DISTINCT organization_id, account_id FROM inbox_arrival WHERE due_at <= moment",
        ),
        migrations.RunSQL(
            """
            CREATE INDEX reply_windows ON inbox_conversation (reply_window_ends_at)
            WHERE reply_window_ends_at IS NOT NULL
            """,
            "DROP INDEX reply_windows",
        ),
        cross_tenant_function(
            "windows_ending(since timestamptz, until timestamptz)",
            ["organization_id", "id"],
            """
            SELECT organization_id, id FROM inbox_conversation
            WHERE reply_window_ends_at BETWEEN since AND until
            AND status <> 'resolved' AND archived_at IS NULL
            """,
        ),
    ]
